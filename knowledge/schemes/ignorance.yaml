id: ignorance
name: {en: Argument from ignorance, de: Argument aus fehlendem Nachweis}
critical_questions:
  - id: looked_for
    kind: assumption
    text: {en: "Was it looked for at all?", de: "Wurde überhaupt danach gesucht?"}
    objection: {en: "It is unknown, not absent.", de: "Der Befund ist unbekannt, nicht ausgeschlossen."}
