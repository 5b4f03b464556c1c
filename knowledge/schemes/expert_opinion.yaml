id: expert_opinion
name: {en: Argument from expert opinion, de: Argument aus Expertenurteil}
critical_questions:
  - id: quality
    kind: assumption
    text: {en: "How good is the model?", de: "Wie gut ist das Modell?"}
    objection: {en: The model may not be good enough., de: Das Modell ist womöglich nicht gut genug.}
  - id: field
    kind: assumption
    text: {en: "Is this case in the model's field?", de: "Liegt der Fall im Geltungsbereich des Modells?"}
    objection: {en: This case is outside the model's field., de: Der Fall liegt außerhalb des Geltungsbereichs.}
