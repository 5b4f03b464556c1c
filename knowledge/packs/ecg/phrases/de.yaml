title: 12-Kanal-EKG
caveat: Ein EKG schließt einen akuten Infarkt nicht aus. Nicht klinisch validiert.
brief_caveat: Nicht klinisch validiert.
patient_caveat: Dies ist die Auswertung eines Computers, keine Diagnose. Das EKG sollte ärztlich beurteilt werden.
patient_advice: Wählen Sie sofort den Notruf, wenn Sie Brustschmerzen oder Atemnot haben oder ohnmächtig werden.
brief_advice: Wählen Sie bei Brustschmerzen, Atemnot oder Ohnmacht den Notruf.
words:
  deg: °
  years: Jahre
  # For a pack that is trained on some of the labels.
  normal_shape: eine unauffällige Form des Herzschlags
  rhythm_not_assessed: Der Rhythmus wurde nicht beurteilt.
groups: {rhythm: Rhythmus, intervals: Zeiten und Lagetyp, morphology: Morphologie, st_levels: ST-Niveau, recording: Aufzeichnung}
hypotheses:
  NORM:
    name: normaler Kurvenverlauf
    subject: ein normaler Kurvenverlauf
    object: einen normalen Kurvenverlauf
    patient: ein unauffälliges EKG
  MI: {name: Infarktmuster, subject: ein Infarktmuster, patient: ein Muster wie nach einem Herzinfarkt}
  STTC:
    name: Erregungsrückbildungsstörung
    subject: eine Erregungsrückbildungsstörung
    patient: eine veränderte Erholung des Herzens zwischen den Schlägen
  CD: {name: Leitungsstörung, subject: eine Leitungsstörung, patient: eine verzögerte elektrische Leitung im Herzen}
  HYP: {name: Hypertrophiemuster, subject: ein Hypertrophiemuster, patient: eine verdickte Herzwand}
  AF:
    name: Vorhofflimmern
    patient: ein unregelmäßiger Herzrhythmus namens Vorhofflimmern
    action: Bei Erstdiagnose Frequenzkontrolle und Schlaganfallrisiko prüfen.
    patient_action: Falls das neu ist, gehen Sie noch heute zum Arzt.
  AFL:
    name: Vorhofflattern
    patient: eine Herzrhythmusstörung namens Vorhofflattern
    action: Bei Erstdiagnose Frequenzkontrolle und Schlaganfallrisiko prüfen.
    patient_action: Falls das neu ist, gehen Sie noch heute zum Arzt.
  IAVB:
    name: AV-Block ersten Grades
    subject: ein AV-Block ersten Grades
    object: einen AV-Block ersten Grades
    patient: eine verzögerte Überleitung von den Vorhöfen zu den Herzkammern
  LBBB:
    name: Linksschenkelblock
    subject: ein Linksschenkelblock
    object: einen Linksschenkelblock
    patient: eine verzögerte Leitung in der linken Herzhälfte
    action: Bei neuem Block nach einer Herzerkrankung suchen.
    patient_action: Falls das neu ist, gehen Sie bald zum Arzt.
  RBBB:
    name: Rechtsschenkelblock
    subject: ein Rechtsschenkelblock
    object: einen Rechtsschenkelblock
    patient: eine verzögerte Leitung in der rechten Herzhälfte
  PVC:
    name: ventrikuläre Extrasystolie
    subject: eine ventrikuläre Extrasystolie
    patient: ein Herzstolpern durch Extraschläge der Herzkammern
  PAC:
    name: supraventrikuläre Extrasystolie
    subject: eine supraventrikuläre Extrasystolie
    patient: ein Herzstolpern durch Extraschläge der Vorhöfe
  PACE:
    name: Schrittmacherrhythmus
    subject: ein Schrittmacherrhythmus
    object: einen Schrittmacherrhythmus
    patient: ein vom Schrittmacher gesteuerter Herzschlag
  WPW:
    name: Präexzitation
    subject: eine Präexzitation
    patient: eine zusätzliche Leitungsbahn im Herzen
    action: Elektrophysiologische Abklärung veranlassen.
    patient_action: Fragen Sie nach einer Überweisung zur Kardiologie.
  SBRAD: {name: Sinusbradykardie, subject: eine Sinusbradykardie, patient: ein langsamer Herzschlag}
  STACH: {name: Sinustachykardie, subject: eine Sinustachykardie, patient: ein schneller Herzschlag}
  AMI:
    name: anteriores Infarktmuster
    subject: ein anteriores Infarktmuster
    patient: ein Muster wie nach einem Vorderwandinfarkt
  IMI:
    name: inferiores Infarktmuster
    subject: ein inferiores Infarktmuster
    patient: ein Muster wie nach einem Hinterwandinfarkt
  LMI:
    name: laterales Infarktmuster
    subject: ein laterales Infarktmuster
    patient: ein Muster wie nach einem Seitenwandinfarkt
findings:
  age:
    name: Alter
    number:
      clause: "das Alter beträgt {value}"
      because: "das Alter {value} beträgt"
      if: "das Alter {value} betrüge"
  heart_rate:
    name: Herzfrequenz
    number:
      clause: "die Herzfrequenz beträgt {value}"
      because: "die Herzfrequenz {value} beträgt"
      if: "die Herzfrequenz {value} betrüge"
  pause_s:
    name: längster RR-Abstand
    number:
      clause: "der längste RR-Abstand beträgt {value}"
      because: "der längste RR-Abstand {value} beträgt"
      if: "der längste RR-Abstand {value} betrüge"
  wide_premature_beats:
    name: Zahl breiter Extrasystolen
    number:
      clause: "die Zahl breiter Extrasystolen beträgt {value}"
      because: "die Zahl breiter Extrasystolen {value} beträgt"
      if: "die Zahl breiter Extrasystolen {value} betrüge"
  narrow_premature_beats:
    name: Zahl schmaler Extrasystolen
    number:
      clause: "die Zahl schmaler Extrasystolen beträgt {value}"
      because: "die Zahl schmaler Extrasystolen {value} beträgt"
      if: "die Zahl schmaler Extrasystolen {value} betrüge"
  pr_ms:
    name: PQ-Zeit
    number:
      clause: "die PQ-Zeit beträgt {value}"
      because: "die PQ-Zeit {value} beträgt"
      if: "die PQ-Zeit {value} betrüge"
  qrs_ms:
    name: QRS-Dauer
    number:
      clause: "die QRS-Dauer beträgt {value}"
      because: "die QRS-Dauer {value} beträgt"
      if: "die QRS-Dauer {value} betrüge"
  qt_ms:
    name: QT-Zeit
    number:
      clause: "die QT-Zeit beträgt {value}"
      because: "die QT-Zeit {value} beträgt"
      if: "die QT-Zeit {value} betrüge"
  qtc_ms:
    name: QTc-Zeit (Fridericia)
    number:
      clause: "die QTc-Zeit beträgt {value}"
      because: "die QTc-Zeit {value} beträgt"
      if: "die QTc-Zeit {value} betrüge"
  qrs_axis:
    name: QRS-Achse
    number:
      clause: "die QRS-Achse beträgt {value}"
      because: "die QRS-Achse {value} beträgt"
      if: "die QRS-Achse {value} betrüge"
  sokolow_lyon_mv:
    name: Sokolow-Lyon-Index
    number:
      clause: "der Sokolow-Lyon-Index beträgt {value}"
      because: "der Sokolow-Lyon-Index {value} beträgt"
      if: "der Sokolow-Lyon-Index {value} betrüge"
  cornell_mv:
    name: Cornell-Index
    number:
      clause: "der Cornell-Index beträgt {value}"
      because: "der Cornell-Index {value} beträgt"
      if: "der Cornell-Index {value} betrüge"
  st_I:
    name: ST-Niveau in I
    number:
      clause: "das ST-Niveau in I beträgt {value}"
      because: "das ST-Niveau in I {value} beträgt"
      if: "das ST-Niveau in I {value} betrüge"
  st_II:
    name: ST-Niveau in II
    number:
      clause: "das ST-Niveau in II beträgt {value}"
      because: "das ST-Niveau in II {value} beträgt"
      if: "das ST-Niveau in II {value} betrüge"
  st_III:
    name: ST-Niveau in III
    number:
      clause: "das ST-Niveau in III beträgt {value}"
      because: "das ST-Niveau in III {value} beträgt"
      if: "das ST-Niveau in III {value} betrüge"
  st_aVL:
    name: ST-Niveau in aVL
    number:
      clause: "das ST-Niveau in aVL beträgt {value}"
      because: "das ST-Niveau in aVL {value} beträgt"
      if: "das ST-Niveau in aVL {value} betrüge"
  st_aVF:
    name: ST-Niveau in aVF
    number:
      clause: "das ST-Niveau in aVF beträgt {value}"
      because: "das ST-Niveau in aVF {value} beträgt"
      if: "das ST-Niveau in aVF {value} betrüge"
  st_V1:
    name: ST-Niveau in V1
    number:
      clause: "das ST-Niveau in V1 beträgt {value}"
      because: "das ST-Niveau in V1 {value} beträgt"
      if: "das ST-Niveau in V1 {value} betrüge"
  st_V2:
    name: ST-Niveau in V2
    number:
      clause: "das ST-Niveau in V2 beträgt {value}"
      because: "das ST-Niveau in V2 {value} beträgt"
      if: "das ST-Niveau in V2 {value} betrüge"
  st_V3:
    name: ST-Niveau in V3
    number:
      clause: "das ST-Niveau in V3 beträgt {value}"
      because: "das ST-Niveau in V3 {value} beträgt"
      if: "das ST-Niveau in V3 {value} betrüge"
  st_V4:
    name: ST-Niveau in V4
    number:
      clause: "das ST-Niveau in V4 beträgt {value}"
      because: "das ST-Niveau in V4 {value} beträgt"
      if: "das ST-Niveau in V4 {value} betrüge"
  st_V5:
    name: ST-Niveau in V5
    number:
      clause: "das ST-Niveau in V5 beträgt {value}"
      because: "das ST-Niveau in V5 {value} beträgt"
      if: "das ST-Niveau in V5 {value} betrüge"
  st_V6:
    name: ST-Niveau in V6
    number:
      clause: "das ST-Niveau in V6 beträgt {value}"
      because: "das ST-Niveau in V6 {value} beträgt"
      if: "das ST-Niveau in V6 {value} betrüge"
  concordant_depression_mv:
    name: konkordante ST-Senkung
    number:
      clause: "die konkordante ST-Senkung beträgt {value}"
      because: "die konkordante ST-Senkung {value} beträgt"
      if: "die konkordante ST-Senkung {value} betrüge"
  concordant_st_mv:
    name: konkordante ST-Hebung
    number:
      clause: "die konkordante ST-Hebung beträgt {value}"
      because: "die konkordante ST-Hebung {value} beträgt"
      if: "die konkordante ST-Hebung {value} betrüge"
  discordant_st_ratio:
    name: diskordanter ST/S-Quotient
    number:
      clause: "der diskordante ST/S-Quotient beträgt {value}"
      because: "der diskordante ST/S-Quotient {value} beträgt"
      if: "der diskordante ST/S-Quotient {value} betrüge"
  sex:
    name: Geschlecht
    states:
      female: {label: weiblich, clause: das Geschlecht ist weiblich, if: das Geschlecht weiblich wäre}
      male: {label: männlich, clause: das Geschlecht ist männlich, if: das Geschlecht männlich wäre}
  irregular_rhythm:
    name: unregelmäßiger Rhythmus
    states:
      present: {clause: der Rhythmus ist unregelmäßig, if: der Rhythmus unregelmäßig wäre}
      absent: {clause: der Rhythmus ist regelmäßig, if: der Rhythmus regelmäßig wäre}
  p_waves:
    name: P-Wellen
    states:
      present: {clause: P-Wellen sind erkennbar, if: P-Wellen erkennbar wären}
      absent: {clause: P-Wellen sind nicht erkennbar, if: P-Wellen nicht erkennbar wären}
  upright_p_waves:
    name: positive P-Wellen in II
    states:
      present: {clause: die P-Wellen in II sind positiv, if: die P-Wellen in II positiv wären}
      absent: {clause: die P-Wellen in II sind negativ, if: die P-Wellen in II negativ wären}
  blocked_p_waves:
    name: blockierte P-Wellen
    states:
      present: {clause: einzelne P-Wellen werden nicht übergeleitet, if: einzelne P-Wellen nicht übergeleitet würden}
      absent: {clause: blockierte P-Wellen sind nicht erkennbar, if: keine blockierten P-Wellen erkennbar wären}
  pacing_spikes:
    name: Schrittmacherspikes
    states:
      present: {clause: Schrittmacherspikes sind erkennbar, if: Schrittmacherspikes erkennbar wären}
      absent: {clause: Schrittmacherspikes sind nicht erkennbar, if: Schrittmacherspikes nicht erkennbar wären}
  q_waves_anterior:
    name: anteriore Q-Zacken
    states:
      present: {clause: anteriore Q-Zacken sind vorhanden, if: anteriore Q-Zacken vorhanden wären}
      absent: {clause: anteriore Q-Zacken sind nicht vorhanden, if: anteriore Q-Zacken nicht vorhanden wären}
  t_inversion_anterior:
    name: anteriore T-Negativierung
    states:
      present: {clause: die anterioren T-Wellen sind negativ, if: die anterioren T-Wellen negativ wären}
      absent: {clause: die anterioren T-Wellen sind nicht negativ, if: die anterioren T-Wellen nicht negativ wären}
  q_waves_inferior:
    name: inferiore Q-Zacken
    states:
      present: {clause: inferiore Q-Zacken sind vorhanden, if: inferiore Q-Zacken vorhanden wären}
      absent: {clause: inferiore Q-Zacken sind nicht vorhanden, if: inferiore Q-Zacken nicht vorhanden wären}
  t_inversion_inferior:
    name: inferiore T-Negativierung
    states:
      present: {clause: die inferioren T-Wellen sind negativ, if: die inferioren T-Wellen negativ wären}
      absent: {clause: die inferioren T-Wellen sind nicht negativ, if: die inferioren T-Wellen nicht negativ wären}
  q_waves_lateral:
    name: laterale Q-Zacken
    states:
      present: {clause: laterale Q-Zacken sind vorhanden, if: laterale Q-Zacken vorhanden wären}
      absent: {clause: laterale Q-Zacken sind nicht vorhanden, if: laterale Q-Zacken nicht vorhanden wären}
  t_inversion_lateral:
    name: laterale T-Negativierung
    states:
      present: {clause: die lateralen T-Wellen sind negativ, if: die lateralen T-Wellen negativ wären}
      absent: {clause: die lateralen T-Wellen sind nicht negativ, if: die lateralen T-Wellen nicht negativ wären}
  qrs_shape:
    name: QRS-Form
    states:
      left_block:
        label: linksschenkelblockartig
        clause: die QRS-Form passt zu einem Linksschenkelblock
        if: die QRS-Form zu einem Linksschenkelblock passen würde
      right_block:
        label: rechtsschenkelblockartig
        clause: die QRS-Form passt zu einem Rechtsschenkelblock
        if: die QRS-Form zu einem Rechtsschenkelblock passen würde
      other:
        label: andere
        clause: die QRS-Form passt zu keinem Schenkelblock
        if: die QRS-Form zu keinem Schenkelblock passen würde
  cable_reversal:
    name: vertauschte Elektroden
    states:
      none: {label: keine, clause: es sind keine Elektroden vertauscht, if: keine Elektroden vertauscht wären}
      arms: {label: beide Arme, clause: Elektroden sind vertauscht, if: Elektroden vertauscht wären}
      right_arm_left_leg: {label: rechter Arm und linkes Bein, clause: Elektroden sind vertauscht, if: Elektroden vertauscht wären}
      right_arm_right_leg: {label: rechter Arm und rechtes Bein, clause: Elektroden sind vertauscht, if: Elektroden vertauscht wären}
      left_arm_right_leg: {label: linker Arm und rechtes Bein, clause: Elektroden sind vertauscht, if: Elektroden vertauscht wären}
      arm_leg: {label: Arme und Beine, clause: Elektroden sind vertauscht, if: Elektroden vertauscht wären}
