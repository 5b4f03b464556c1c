description:
  en: A typical picture, and the exclusion of other diagnoses.
  de: Typisches Bild und Ausschluss anderer Diagnosen.
steps: [{use: prototype}, {use: exclusion}]
