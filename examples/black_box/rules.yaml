# Examples of the format, not clinical guidance.
format: 1
alerts:
  blood_pressure:
    severity: warning
    says: {en: the blood pressure needs attention}
    action: {en: measure the blood pressure again today}
rules:
  - id: very_high_pressure
    if: trestbps >= 180
    then: alert(blood_pressure)
    strict: true
    source: example rule
    says: {en: the resting blood pressure is 180 mmHg or more}
  - id: marked_depression
    if: oldpeak >= 3 and exang = 1
    then: coronary_disease
    source: example rule
    says: {en: marked ST depression with angina on exercise suggests coronary disease}
