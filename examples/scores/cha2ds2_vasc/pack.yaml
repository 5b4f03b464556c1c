format: 1
id: cha2ds2_vasc
model: {kind: rules}
hypotheses: [{id: low}, {id: intermediate}, {id: high}]
findings:
  - {id: heart_failure}
  - {id: hypertension}
  - {id: age, states: [], unit: years, limits: [0, 130], range: [18, 130], mutable: false}
  - {id: diabetes}
  - {id: stroke}
  - {id: transient_ischaemic_attack, aliases: [tia]}
  - {id: thromboembolism}
  - {id: vascular_disease}
  - {id: sex, states: [female, male], mutable: false}
card:
  intended_use:
    en: Grades the risk of stroke in adults with atrial fibrillation.
    de: Stuft das Schlaganfallrisiko von Erwachsenen mit Vorhofflimmern ein.
  limits:
    - {en: An example that has not been validated for clinical use., de: "Ein Beispiel, das nicht für den klinischen Einsatz validiert ist."}
    - en: It does not apply with a mechanical valve or moderate to severe mitral stenosis, and it ignores the risk of bleeding.
      de: Es gilt nicht bei mechanischer Klappe oder mindestens mittelgradiger Mitralstenose und erfasst kein Blutungsrisiko.
  credit:
    - "Lip GYH et al. Refining clinical risk stratification for predicting stroke and thromboembolism in atrial fibrillation. Chest 2010;137:263-272."
    - "Hindricks G et al. 2020 ESC guidelines for atrial fibrillation. Eur Heart J 2021;42:373-498, for the bands."
