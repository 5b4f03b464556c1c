# The format is described in docs/rules.md.
format: 1

alerts:
  infarct_pattern:
    severity: warning
    says: {en: an infarct pattern is possible, de: ein Infarktmuster ist möglich}
    action:
      en: have this ECG read promptly and compared with earlier ones; with symptoms, treat it as an emergency
      de: dieses EKG zeitnah befunden und mit früheren vergleichen; bei Beschwerden als Notfall behandeln
    patient:
      en: show this ECG to a doctor today
      de: zeigen Sie dieses EKG noch heute einer Ärztin oder einem Arzt

rules:
  - id: infarct_not_rejected
    if: probability(MI) > 0.4
    then: alert(infarct_pattern)
    source: a precaution of this pack (model-estimated)
    says:
      en: an infarct pattern is possible, and the model cannot tell an acute infarction from an old one
      de: ein Infarktmuster ist möglich, und das Modell kann einen frischen Infarkt nicht von einem alten unterscheiden
    patient:
      en: the computer may have seen signs of an old or recent heart attack
      de: der Computer hat möglicherweise Zeichen eines alten oder frischen Herzinfarkts gesehen
