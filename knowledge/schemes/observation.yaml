id: observation
name: {en: Argument from testimony, de: Argument aus Beobachtung}
critical_questions:
  - id: observed
    kind: assumption
    doubts_findings: true
    text: {en: "Was it reliably observed?", de: "Wurde der Befund zuverlässig erhoben?"}
    objection: {en: It may not have been reliably observed., de: Der Befund wurde womöglich nicht zuverlässig erhoben.}
