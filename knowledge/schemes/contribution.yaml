id: contribution
evidence: [contribution]
name: {en: Contribution to the value, de: Beitrag zum Wert}
critical_questions:
  - id: observed
    kind: assumption
    doubts_findings: true
    text: {en: "Was it reliably observed?", de: "Wurde der Befund zuverlässig erhoben?"}
    objection: {en: It may not have been reliably observed., de: Der Befund wurde womöglich nicht zuverlässig erhoben.}
