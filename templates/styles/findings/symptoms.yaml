description:
  en: A list of the findings that favour the diagnosis.
  de: Eine Liste der Befunde, die für die Diagnose sprechen.
steps:
  - {say: symptoms, pick: reasons, about: focus, limit: 5, each: hypothesis}
  - use: against
  - use: outside
