id: elimination
name: {en: Argument from elimination, de: Argument aus Ausschluss}
critical_questions:
  - id: exclusions
    kind: assumption
    text: {en: "Does each exclusion stand?", de: "Hält jeder einzelne Ausschluss?"}
    objection: {en: One of the exclusions does not stand., de: Einer der Ausschlüsse hält nicht.}
  - id: complete
    kind: assumption
    text: {en: "Is the list of diagnoses complete?", de: "Ist die Liste der Diagnosen vollständig?"}
    objection: {en: The cause may be one that the model does not know., de: Das Modell kennt die Ursache womöglich nicht.}
