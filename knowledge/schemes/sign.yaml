id: sign
evidence: [attribution]
name: {en: Argument from sign, de: Argument aus Anzeichen}
critical_questions:
  - id: strength
    kind: assumption
    text: {en: "Is the link strong?", de: "Ist der Zusammenhang stark?"}
    objection: {en: The link is weak., de: Der Zusammenhang ist schwach.}
  - id: surrogate
    kind: assumption
    optional: true
    text: {en: "Does the local surrogate fit the model?", de: "Passt das lokale Ersatzmodell zum Modell?"}
    objection: {en: The local surrogate fits the model poorly., de: Das lokale Ersatzmodell passt schlecht zum Modell.}
  - id: stability
    kind: assumption
    optional: true
    text: {en: "Does the sign hold across seeds?", de: "Bleibt das Vorzeichen bei Wiederholung gleich?"}
    objection: {en: The sign changes from run to run., de: Das Vorzeichen wechselt von Lauf zu Lauf.}
  - id: agreement
    kind: assumption
    optional: true
    text: {en: "Does the model itself bear it out?", de: "Bestätigt das Modell selbst die Zuschreibung?"}
    objection: {en: The model itself does not bear it out., de: Das Modell selbst bestätigt die Zuschreibung nicht.}
  - id: rival
    kind: exception
    text: {en: "Does a rival account for it better?", de: "Erklärt eine andere Diagnose den Befund besser?"}
    objection: {en: A rival accounts for it better., de: Eine andere Diagnose erklärt den Befund besser.}
  - id: observed
    kind: assumption
    doubts_findings: true
    text: {en: "Was it reliably observed?", de: "Wurde der Befund zuverlässig erhoben?"}
    objection: {en: It may not have been reliably observed., de: Der Befund wurde womöglich nicht zuverlässig erhoben.}
