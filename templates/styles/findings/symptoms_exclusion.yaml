description:
  en: A list of findings, and the exclusion of other diagnoses.
  de: Liste der Befunde und Ausschluss anderer Diagnosen.
steps:
  - use: symptoms
  - {say: exclusion, pick: standing, about: rivals, each: true, despite: [revival], audiences: [expert, trainee]}
  - {say: rivals, pick: standing, about: rivals, despite: [revival], audiences: [patient]}
