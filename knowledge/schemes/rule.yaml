id: rule
name: {en: Argument from a rule, de: Argument aus einer Regel}
critical_questions:
  - id: applies
    kind: exception
    text: {en: "Does the rule apply to this patient?", de: "Gilt die Regel für diesen Fall?"}
    objection: {en: The rule may not apply to this patient., de: Die Regel gilt womöglich nicht für diesen Fall.}
