format: 1
id: curb65
model: {kind: rules}
hypotheses: [{id: low}, {id: moderate}, {id: high}]
findings:
  - {id: confusion}
  - {id: urea, states: [], unit: mmol/L, limits: [0, 150]}
  - {id: respiratory_rate, states: [], unit: /min, limits: [0, 100], step: 1}
  - {id: systolic_pressure, states: [], unit: mmHg, limits: [0, 320], step: 1}
  - {id: diastolic_pressure, states: [], unit: mmHg, limits: [0, 220], step: 1}
  - {id: age, states: [], unit: years, limits: [0, 130], range: [16, 130], mutable: false}
card:
  intended_use:
    en: Grades the severity of community-acquired pneumonia in adults.
    de: Stuft den Schweregrad einer ambulant erworbenen Pneumonie bei Erwachsenen ein.
  limits:
    - {en: An example that has not been validated for clinical use., de: "Ein Beispiel, das nicht für den klinischen Einsatz validiert ist."}
    - en: The score ignores oxygenation and comorbidity, and can underestimate the risk of young patients.
      de: Der Score erfasst weder Oxygenierung noch Begleiterkrankungen und kann das Risiko junger Menschen unterschätzen.
  credit:
    - "Lim WS et al. Defining community acquired pneumonia severity on presentation to hospital. Thorax 2003;58:377-382."
