title: CHA₂DS₂-VASc für das Schlaganfallrisiko bei Vorhofflimmern
words: {cha2ds2_vasc: der CHA₂DS₂-VASc-Score, years: Jahre}
hypotheses:
  low: {name: niedriges Risiko, action: eine antithrombotische Therapie wird nicht empfohlen}
  intermediate: {name: mittleres Risiko, action: orale Antikoagulation erwägen}
  high: {name: hohes Risiko, action: orale Antikoagulation wird empfohlen; Blutungsrisiko abschätzen}
findings:
  heart_failure:
    name: Herzinsuffizienz
    ask: auf Herzinsuffizienz prüfen
    states: {present: {noun: die Herzinsuffizienz}}
  hypertension:
    name: Bluthochdruck
    ask: nach Bluthochdruck fragen
    states: {present: {noun: der Bluthochdruck}}
  age:
    name: Alter
    ask: Alter erfassen
    number: {noun: "das Alter ({value})"}
  diabetes:
    name: Diabetes
    ask: nach Diabetes fragen
    states: {present: {noun: der Diabetes}}
  stroke:
    name: früherer Schlaganfall
    ask: nach einem früheren Schlaganfall fragen
    states: {present: {noun: der frühere Schlaganfall}}
  transient_ischaemic_attack:
    name: frühere transitorische ischämische Attacke
    ask: nach einer früheren transitorischen ischämischen Attacke fragen
    states: {present: {noun: die frühere transitorische ischämische Attacke}}
  thromboembolism:
    name: frühere Thromboembolie
    ask: nach einer früheren Thromboembolie fragen
    states: {present: {noun: die frühere Thromboembolie}}
  vascular_disease:
    name: Gefäßerkrankung
    definition: Herzinfarkt, periphere arterielle Verschlusskrankheit oder Aortenplaque.
    ask: nach Gefäßerkrankungen fragen
    states: {present: {noun: die Gefäßerkrankung}}
  sex:
    name: Geschlecht
    ask: Geschlecht erfassen
    states: {female: {label: weiblich, noun: das weibliche Geschlecht}, male: {label: männlich, noun: das männliche Geschlecht}}
