title: Herztöne an mehreren Auskultationsstellen
caveat: Herztöne können eine Herzerkrankung nicht ausschließen. Die Klappenfehler wurden nur an Erwachsenen gelernt, angeborene
  Herzfehler werden nicht beurteilt, und das Modell ist nicht klinisch validiert.
patient_caveat: Dies ist die Auswertung eines Computers, keine Diagnose. Sie kann eine Herzerkrankung übersehen, und Aussagen
  zu Herzklappen gelten nur für Erwachsene. Das Herz sollte ärztlich abgehört werden.
brief_caveat: Eine Herzerkrankung ist nicht ausgeschlossen; das Modell ist nicht klinisch validiert.
brief_advice: Herzerkrankungen können übersehen werden. Holen Sie ärztlichen Rat, sofort bei Brustschmerz, Atemnot, blauen
  Lippen oder Ohnmacht.
patient_advice: Wählen Sie unabhängig von diesem Ergebnis bei Brustschmerzen, starker Atemnot, blauen Lippen oder Ohnmacht
  sofort den Notruf.
hypotheses:
  murmur: {name: Herzgeräusch, subject: ein Herzgeräusch, patient: ein Herzgeräusch}
  AS: {name: Aortenstenose, subject: eine Aortenstenose, patient: eine verengte Aortenklappe}
  AR: {name: Aorteninsuffizienz, subject: eine Aorteninsuffizienz, patient: eine undichte Aortenklappe}
  MR: {name: Mitralinsuffizienz, subject: eine Mitralinsuffizienz, patient: eine undichte Mitralklappe}
  MS: {name: Mitralstenose, subject: eine Mitralstenose, patient: eine verengte Mitralklappe}
  holosystolic: {name: holosystolischer Verlauf, subject: ein holosystolischer Verlauf, object: einen holosystolischen Verlauf}
  early_systolic: {name: frühsystolischer Verlauf, subject: ein frühsystolischer Verlauf, object: einen frühsystolischen Verlauf}
  plateau: {name: Bandform, subject: eine Bandform}
  diamond: {name: Spindelform, subject: eine Spindelform}
  decrescendo: {name: Decrescendoform, subject: eine Decrescendoform}
  grade_1: {name: Grad 1/6, subject: Grad 1/6}
  grade_2: {name: Grad 2/6, subject: Grad 2/6}
  grade_3: {name: Grad 3/6 oder lauter, subject: Grad 3/6 oder lauter}
  low_pitch: {name: tiefe Frequenz, subject: eine tiefe Frequenz}
  medium_pitch: {name: mittlere Frequenz, subject: eine mittlere Frequenz}
  high_pitch: {name: hohe Frequenz, subject: eine hohe Frequenz}
  harsh: {name: rauer Klang, subject: ein rauer Klang, object: einen rauen Klang}
  blowing: {name: hauchender Klang, subject: ein hauchender Klang, object: einen hauchenden Klang}
findings:
  age:
    name: Alter
    number: {noun: 'ein Alter von {value}', clause: 'das Alter beträgt {value}', because: 'das Alter {value} beträgt', if: 'das
        Alter {value} betrüge'}
words: {descriptors: holosystolic early_systolic plateau diamond decrescendo grade_1 grade_2 grade_3 low_pitch medium_pitch
    high_pitch harsh blowing, at_chance: ''}
