format: 1
id: cough
model: {kind: bayes, file: network.yaml}
thresholds: {standard: clear_and_convincing, lead: 0.2}
sources: [doctor, patient]
hypotheses:
  - {id: cold}
  - {id: pneumonia, relevant: [fever, crackles]}
findings:
  - {id: crackles, group: chest}
  - {id: fever, states: [none, high], cuts: [38.5], unit: °C, limits: [30, 45]}
  - {id: age, states: [], unit: years, mutable: false}
forbidden:
  - {crackles: present, fever: none}
card:
  intended_use: {en: An invented example.}
  limits: [{en: Its numbers are made up.}]
