description:
  en: A typical picture, and a list of findings.
  de: Typisches Bild und Liste der Befunde.
steps: [{use: prototype}, {use: symptoms}]
