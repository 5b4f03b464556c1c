title: Wells score for pulmonary embolism
words: {wells: the Wells score}
hypotheses:
  unlikely:
    name: pulmonary embolism unlikely
    patient: a lower chance of a blood clot in the lungs
    action: measure D-dimer, since the score alone excludes no embolism
    patient_action: you still need a blood test today
  likely:
    name: pulmonary embolism likely
    patient: a higher chance of a blood clot in the lungs
    action: arrange CT pulmonary angiography at once
    patient_action: you need a lung scan in hospital now
findings:
  thrombosis_signs:
    name: signs of deep vein thrombosis
    ask: examine the legs for swelling and tenderness
    states: {present: {noun: signs of deep vein thrombosis, plural: true}}
  no_likelier_diagnosis:
    name: embolism as the leading diagnosis
    definition: Pulmonary embolism is at least as likely as any other diagnosis.
    ask: judge whether another diagnosis is more likely
    states: {present: {noun: embolism as the leading diagnosis}}
  heart_rate:
    name: heart rate
    ask: measure the heart rate
    number: {noun: "heart rate ({value})"}
  immobilization:
    name: immobilization
    definition: For at least three days.
    ask: ask about immobilization
    states: {present: {noun: immobilization}}
  recent_surgery:
    name: recent surgery
    definition: In the last four weeks.
    ask: ask about surgery in the last four weeks
    states: {present: {noun: recent surgery}}
  previous_thrombosis:
    name: previous deep vein thrombosis
    ask: ask about a previous deep vein thrombosis
    states: {present: {noun: a previous deep vein thrombosis}}
  previous_embolism:
    name: previous pulmonary embolism
    ask: ask about a previous pulmonary embolism
    states: {present: {noun: a previous pulmonary embolism}}
  haemoptysis:
    name: haemoptysis
    ask: ask about coughing up blood
    states: {present: {noun: haemoptysis}}
  malignancy:
    name: malignancy
    definition: Treated now or in the last six months, or palliative.
    ask: ask about cancer
    states: {present: {noun: malignancy}}
