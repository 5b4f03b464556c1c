title: CHA₂DS₂-VASc for stroke risk in atrial fibrillation
words: {cha2ds2_vasc: CHA₂DS₂-VASc}
hypotheses:
  low: {name: low risk, action: no antithrombotic treatment is recommended}
  intermediate: {name: intermediate risk, action: consider oral anticoagulation}
  high: {name: high risk, action: oral anticoagulation is recommended; assess the risk of bleeding}
findings:
  heart_failure:
    name: heart failure
    ask: check for heart failure
    states: {present: {noun: heart failure}}
  hypertension:
    name: hypertension
    ask: ask about hypertension
    states: {present: {noun: hypertension}}
  age:
    name: age
    ask: record the age
    number: {noun: "age ({value})"}
  diabetes:
    name: diabetes
    ask: ask about diabetes
    states: {present: {noun: diabetes}}
  stroke:
    name: previous stroke
    ask: ask about a previous stroke
    states: {present: {noun: a previous stroke}}
  transient_ischaemic_attack:
    name: previous transient ischaemic attack
    ask: ask about a previous transient ischaemic attack
    states: {present: {noun: a previous transient ischaemic attack}}
  thromboembolism:
    name: previous thromboembolism
    ask: ask about a previous thromboembolism
    states: {present: {noun: a previous thromboembolism}}
  vascular_disease:
    name: vascular disease
    definition: Myocardial infarction, peripheral artery disease or aortic plaque.
    ask: ask about vascular disease
    states: {present: {noun: vascular disease}}
  sex:
    name: sex
    ask: record the sex
    states: {female: {noun: female sex}, male: {noun: male sex}}
