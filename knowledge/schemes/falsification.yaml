id: falsification
evidence: [exclusion]
name: {en: Argument from falsification, de: Argument aus Widerlegung}
critical_questions:
  - id: unlikely
    kind: assumption
    optional: true
    text: {en: "How unlikely is it now?", de: "Wie unwahrscheinlich ist die Diagnose jetzt?"}
    objection: {en: It is still too likely to be set aside., de: "Sie ist noch zu wahrscheinlich, um sie zu verwerfen."}
  - id: revival
    kind: exception
    text: {en: "Could one unknown finding revive it?", de: "Könnte ein unbekannter Befund sie wieder ins Spiel bringen?"}
    objection: {en: One unknown finding could revive it., de: Ein unbekannter Befund könnte sie wieder ins Spiel bringen.}
  - id: reliable
    kind: assumption
    doubts_findings: true
    text: {en: "Were these findings reliable?", de: "Waren diese Befunde zuverlässig?"}
    objection: {en: These findings may not be reliable., de: Diese Befunde sind womöglich nicht zuverlässig.}
