title: CURB-65 for community-acquired pneumonia
words: {curb65: CURB-65}
hypotheses:
  low: {name: low risk, action: treatment at home may be suitable}
  moderate: {name: moderate risk, action: consider treatment under hospital supervision, patient_action: see a doctor today}
  high: {name: high risk, action: "treat in hospital as severe pneumonia; at 4 or 5 points, assess for intensive care",
         patient_action: you need hospital care now}
findings:
  confusion:
    name: confusion
    definition: New disorientation in person, place or time, or a mental test score of 8 or less.
    ask: check for new confusion
    states: {present: {noun: confusion}}
  urea:
    name: urea
    definition: Serum urea. Divide blood urea nitrogen in mg/dL by 2.8.
    ask: measure serum urea
    number: {noun: "urea ({value})"}
  respiratory_rate:
    name: respiratory rate
    ask: count the respiratory rate
    number: {noun: "respiratory rate ({value})"}
  systolic_pressure:
    name: systolic pressure
    ask: measure the systolic pressure
    number: {noun: "systolic pressure ({value})"}
  diastolic_pressure:
    name: diastolic pressure
    ask: measure the diastolic pressure
    number: {noun: "diastolic pressure ({value})"}
  age:
    name: age
    ask: record the age
    number: {noun: "age ({value})"}
