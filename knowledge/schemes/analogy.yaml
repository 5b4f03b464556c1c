id: analogy
evidence: [similar_case]
name: {en: Argument from analogy, de: Argument aus Analogie}
critical_questions:
  - id: difference
    kind: exception
    text: {en: "Is there a relevant difference?", de: "Gibt es einen wesentlichen Unterschied?"}
    objection: {en: There is a relevant difference., de: Es gibt einen wesentlichen Unterschied.}
  - id: closer
    kind: exception
    text: {en: "Is another diagnosis a closer match?", de: "Passt eine andere Diagnose besser?"}
    objection: {en: Another diagnosis is a closer match., de: Eine andere Diagnose passt besser.}
