id: missingness
name: {en: Argument from a missing value, de: Argument aus einem fehlenden Wert}
critical_questions:
  - id: strength
    kind: assumption
    text: {en: "Is the link strong?", de: "Ist der Zusammenhang stark?"}
    objection: {en: The link is weak., de: Der Zusammenhang ist schwach.}
  - id: same_practice
    kind: assumption
    text:
      en: "Is it missing for the same reasons as in the model's training data?"
      de: "Fehlt der Wert aus denselben Gründen wie in den Trainingsdaten des Modells?"
    objection: {en: It may be missing for another reason here., de: Der Wert fehlt hier womöglich aus einem anderen Grund.}
