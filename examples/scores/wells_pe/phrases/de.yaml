title: Wells-Score für Lungenembolie
words: {wells: der Wells-Score}
hypotheses:
  unlikely:
    name: Lungenembolie unwahrscheinlich
    patient: ein geringeres Risiko für ein Blutgerinnsel in der Lunge
    action: D-Dimere bestimmen, denn der Score allein schließt keine Embolie aus
    patient_action: Sie brauchen dennoch heute einen Bluttest
  likely:
    name: Lungenembolie wahrscheinlich
    patient: ein höheres Risiko für ein Blutgerinnsel in der Lunge
    action: umgehend eine CT-Pulmonalisangiografie veranlassen
    patient_action: Sie brauchen jetzt eine Aufnahme der Lunge im Krankenhaus
findings:
  thrombosis_signs:
    name: Zeichen einer tiefen Venenthrombose
    ask: Beine auf Schwellung und Druckschmerz untersuchen
    states: {present: {noun: Zeichen einer tiefen Venenthrombose, plural: true}}
  no_likelier_diagnosis:
    name: Embolie als führende Diagnose
    definition: Eine Lungenembolie ist mindestens so wahrscheinlich wie jede andere Diagnose.
    ask: beurteilen, ob eine andere Diagnose wahrscheinlicher ist
    states: {present: {noun: die Embolie als führende Diagnose}}
  heart_rate:
    name: Herzfrequenz
    ask: Herzfrequenz messen
    number: {noun: "die Herzfrequenz ({value})"}
  immobilization:
    name: Immobilisation
    definition: Über mindestens drei Tage.
    ask: nach Immobilisation fragen
    states: {present: {noun: die Immobilisation}}
  recent_surgery:
    name: kürzliche Operation
    definition: In den letzten vier Wochen.
    ask: nach Operationen in den letzten vier Wochen fragen
    states: {present: {noun: die kürzliche Operation}}
  previous_thrombosis:
    name: frühere tiefe Venenthrombose
    ask: nach einer früheren tiefen Venenthrombose fragen
    states: {present: {noun: die frühere tiefe Venenthrombose}}
  previous_embolism:
    name: frühere Lungenembolie
    ask: nach einer früheren Lungenembolie fragen
    states: {present: {noun: die frühere Lungenembolie}}
  haemoptysis:
    name: Bluthusten
    ask: nach Bluthusten fragen
    states: {present: {noun: Bluthusten}}
  malignancy:
    name: Krebserkrankung
    definition: Aktuell oder in den letzten sechs Monaten behandelt, oder palliativ.
    ask: nach einer Krebserkrankung fragen
    states: {present: {noun: die Krebserkrankung}}
