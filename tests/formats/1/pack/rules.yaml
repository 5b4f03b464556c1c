format: 1
alerts:
  frail: {severity: warning, action: consider admission}
rules:
  - {id: old_and_feverish, if: age > 80 and fever = high, then: alert(frail), strict: true, source: invented, says: the patient is old and feverish}
