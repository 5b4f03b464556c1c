description: {en: The days that count most for and against the verdict., de: Die Tage mit dem größten Gewicht.}
steps:
  - {say: day, kind: attribution, about: accepted, limit: 3, each: true}
  - {say: day, kind: attribution, about: contenders, limit: 2, each: true, when: [close]}
