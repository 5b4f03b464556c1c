format: 1
id: wells_pe
model: {kind: rules}
hypotheses: [{id: unlikely}, {id: likely}]
findings:
  - {id: thrombosis_signs}
  - {id: no_likelier_diagnosis}
  - {id: heart_rate, states: [], unit: /min, limits: [0, 300], step: 1}
  - {id: immobilization}
  - {id: recent_surgery}
  - {id: previous_thrombosis}
  - {id: previous_embolism}
  - {id: haemoptysis, aliases: [hemoptysis]}
  - {id: malignancy}
card:
  intended_use:
    en: Grades the pretest probability of pulmonary embolism in adults in whom it is suspected, in two levels.
    de: Stuft bei Erwachsenen mit Verdacht auf Lungenembolie deren Vortestwahrscheinlichkeit zweistufig ein.
  limits:
    - {en: An example that has not been validated for clinical use., de: "Ein Beispiel, das nicht für den klinischen Einsatz validiert ist."}
    - en: The score alone excludes no embolism, and it was not derived for pregnant or unstable patients.
      de: Der Score allein schließt keine Embolie aus und wurde nicht für Schwangere oder instabile Personen entwickelt.
  credit:
    - "Wells PS et al. Derivation of a simple clinical model to categorize patients probability of pulmonary embolism. Thromb Haemost 2000;83:416-420."
    - "NICE guideline NG158, Venous thromboembolic diseases (2020), for the next steps."
