format: 1
target: illness
variables:
  illness:
    states: [cold, pneumonia]
    rows: [{p: [0.8, 0.2], n: 50, source: invented}]
  crackles:
    parents: [illness]
    rows:
      - {given: [cold], p: 0.1, n: 40, source: invented}
      - {given: [pneumonia], p: 0.8, n: 40, source: invented}
  fever:
    states: [none, high]
    parents: [illness]
    rows:
      - {given: [cold], p: [0.9, 0.1], n: 40, source: invented}
      - {given: [pneumonia], p: [0.3, 0.7], n: 40, source: invented}
