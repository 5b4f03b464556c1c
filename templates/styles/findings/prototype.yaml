description:
  en: How typical the picture is of the diagnosis.
  de: Wie typisch das Bild für die Diagnose ist.
steps:
  - {say: prototype, kind: prototype, about: focus, each: true, despite: [difference, closer]}
  - {say: similar_case, kind: similar_case, limit: 1}  # what a black box has in its place
  - use: against
  - use: outside
