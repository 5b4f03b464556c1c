description: {en: "A comparison model's own answer, for a study's condition that shows it in place of the pack's model."}
listed: false
steps:
  - {say: study/control, kind: background, about: all, each: true}
