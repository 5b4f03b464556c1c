id: summary
name: {en: Summary, de: Zusammenfassung}
critical_questions:
  - id: disagreement
    kind: exception
    text: {en: "Does another source disagree?", de: "Widerspricht eine andere Quelle?"}
    objection: {en: Another source disagrees., de: Eine andere Quelle widerspricht.}
