id: separation
name: {en: Argument from a decision tree, de: Argument aus einem Entscheidungsbaum}
critical_questions:
  - id: chance
    kind: assumption
    text: {en: "Does the tree beat chance on rows that it has not seen?", de: "Schlägt der Baum den Zufall auf Zeilen, die er nicht kennt?"}
    objection: {en: The tree is no better than chance., de: Der Baum ist nicht besser als der Zufall.}
  - id: stand_in
    kind: exception
    text: {en: "Do its features only stand in for others?", de: "Stehen seine Merkmale nur stellvertretend für andere?"}
    objection: {en: Its features only stand in for others., de: Seine Merkmale stehen nur stellvertretend für andere.}
