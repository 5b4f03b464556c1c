title: CURB-65 bei ambulant erworbener Pneumonie
words: {curb65: der CURB-65-Score, years: Jahre}
hypotheses:
  low: {name: niedriges Risiko, action: eine ambulante Behandlung kommt in Frage}
  moderate: {name: mittleres Risiko, action: Behandlung unter Aufsicht eines Krankenhauses erwägen,
             patient_action: Lassen Sie sich noch heute ärztlich untersuchen}
  high: {name: hohes Risiko, action: stationär als schwere Pneumonie behandeln; bei 4 oder 5 Punkten Intensivtherapie prüfen,
         patient_action: Sie brauchen jetzt eine Behandlung im Krankenhaus}
findings:
  confusion:
    name: Verwirrtheit
    definition: Neue Desorientierung zu Person, Ort oder Zeit, oder höchstens 8 Punkte im Mental Test.
    ask: auf neue Verwirrtheit prüfen
    states: {present: {noun: Verwirrtheit}}
  urea:
    name: Harnstoff
    definition: Harnstoff im Serum. Harnstoff in mg/dL ist durch 6 zu teilen.
    ask: Harnstoff im Serum bestimmen
    number: {noun: "der Harnstoff ({value})"}
  respiratory_rate:
    name: Atemfrequenz
    ask: Atemfrequenz zählen
    number: {noun: "die Atemfrequenz ({value})"}
  systolic_pressure:
    name: systolischer Blutdruck
    ask: systolischen Blutdruck messen
    number: {noun: "der systolische Blutdruck ({value})"}
  diastolic_pressure:
    name: diastolischer Blutdruck
    ask: diastolischen Blutdruck messen
    number: {noun: "der diastolische Blutdruck ({value})"}
  age:
    name: Alter
    ask: Alter erfassen
    number: {noun: "das Alter ({value})"}
