# What `argxai train hsdreport` writes into a pack. The `public_` parts are for one trained on CirCor and BMD-HS.
phrases:
  en:
    title: Heart sounds at several sites
    caveat: Heart sounds cannot exclude heart disease, and the model is not clinically validated.
    patient_caveat: This is a computer's reading, not a diagnosis, and it can miss heart disease. A doctor should listen to the heart.
    brief_caveat: Heart disease is not excluded; the model is not clinically validated.
    brief_advice: Heart disease can be missed. See a doctor; get help at once for chest pain, breathlessness, blue lips or fainting.
    patient_advice: Whatever this result says, call the emergency number at once for chest pain, severe breathlessness, blue lips or fainting.
    findings:
      age:
        name: age
        number: {noun: "an age of {value}", clause: "the age is {value}", if: "the age were {value}"}
  de:
    title: Herztöne an mehreren Auskultationsstellen
    caveat: Herztöne können eine Herzerkrankung nicht ausschließen, und das Modell ist nicht klinisch validiert.
    patient_caveat: Dies ist die Auswertung eines Computers, keine Diagnose, und sie kann eine Herzerkrankung übersehen. Das Herz sollte ärztlich abgehört werden.
    brief_caveat: Eine Herzerkrankung ist nicht ausgeschlossen; das Modell ist nicht klinisch validiert.
    brief_advice: Herzerkrankungen können übersehen werden. Holen Sie ärztlichen Rat, sofort bei Brustschmerz, Atemnot, blauen Lippen oder Ohnmacht.
    patient_advice: Wählen Sie unabhängig von diesem Ergebnis bei Brustschmerzen, starker Atemnot, blauen Lippen oder Ohnmacht sofort den Notruf.
    findings:
      age:
        name: Alter
        number: {noun: "ein Alter von {value}", clause: "das Alter beträgt {value}", because: "das Alter {value} beträgt",
          if: "das Alter {value} betrüge"}
card:
  intended_use:
    en: Research and teaching on heart sounds from one to five sites. It is not a medical device.
    de: Forschung und Lehre anhand von Herztönen an einer bis fünf Auskultationsstellen. Es ist kein Medizinprodukt.
  limits:
    - en: A label that did not beat chance on held-out patients is never asserted.
      de: Ein Befund, der bei zurückgehaltenen Personen nicht besser als der Zufall erkannt wurde, wird nie festgestellt.
    - en: The probabilities assume the mix of patients in training, and all of a patient's sites.
      de: Die Wahrscheinlichkeiten setzen die Häufigkeiten im Training und alle Auskultationsstellen einer Person voraus.
    - en: Simulated sounds taught it what is no heart sound, and added to the examples of a murmur.
      de: An simulierten Klängen hat es gelernt, was kein Herzton ist; sie ergänzten auch die Beispiele für Herzgeräusche.
    - en: The shipped descriptions of the labels are model-written.
      de: Die mitgelieferten Beschreibungen der Befunde wurden von einem Modell geschrieben.
  credit:
    - "Method: Zhao, Wang, Zhao et al., HSDreport."
    - Its rhythm encoder learned from Oliveira et al., CirCor DigiScope, PhysioNet; ODC-By.
  measured:
    en: In tests, the model detected between {lowest}% and {highest}% of cases, depending on the finding.
    de: In Tests erkannte das Modell je nach Befund zwischen {lowest} % und {highest} % der Fälle.
public_caveats:
  en: Heart sounds cannot exclude heart disease. The valve diseases were learned from adults only, congenital defects are not assessed, and the model is not clinically validated.
  de: Herztöne können eine Herzerkrankung nicht ausschließen. Die Klappenfehler wurden nur an Erwachsenen gelernt, angeborene Herzfehler werden nicht beurteilt, und das Modell ist nicht klinisch validiert.
public_patient_caveats:
  en: This is a computer's reading, not a diagnosis. It can miss heart disease, and what it says of valves holds only for adults. A doctor should listen to the heart.
  de: Dies ist die Auswertung eines Computers, keine Diagnose. Sie kann eine Herzerkrankung übersehen, und Aussagen zu Herzklappen gelten nur für Erwachsene. Das Herz sollte ärztlich abgehört werden.
public_card:
  limits:
    - en: These are not the paper's congenital labels, whose data are private. Septal defects and a patent duct are not assessed.
      de: Dies sind nicht die angeborenen Herzfehler der Originalarbeit, deren Daten nicht öffentlich sind. Septumdefekte und ein offener Ductus werden nicht beurteilt.
    - en: The murmur and its description were learned from children, half of whom had one, and the valve diseases from adults, most of whom had one. In screening, all are far rarer.
      de: Das Herzgeräusch und seine Beschreibung wurden an Kindern gelernt, von denen die Hälfte eines hatte, die Klappenfehler an überwiegend erkrankten Erwachsenen. Beim Screening ist beides weit seltener.
    - en: Children whose murmur the clinician could not judge were left out, so poor recordings were hardly tested.
      de: Kinder, deren Herzgeräusch ärztlich nicht beurteilbar war, wurden ausgelassen; schlechte Aufnahmen sind daher kaum geprüft.
    - en: The valve diseases were learned and tested with one kind of stethoscope, and are often wrong on other recordings. Diastolic murmurs are often missed.
      de: Die Klappenfehler wurden mit einer Art von Stethoskop gelernt und geprüft und sind bei anderen Aufnahmen oft falsch. Diastolische Geräusche werden oft übersehen.
    - en: No training recording was made at Erb's point, so one from there counts as of unknown site.
      de: Keine Trainingsaufnahme stammt vom Erb-Punkt; eine Aufnahme von dort gilt als ohne Ortsangabe.
  credit:
    - Oliveira et al., CirCor DigiScope, PhysioNet; ODC-By.
    - BUET Multi-disease Heart Sound set, arXiv 2409.00724; no licence stated, citation requested.
  measured:
    en: In tests, the model detected {murmur}% of murmurs, and {lowest}% to {highest}% of each valve disease.
    de: In Tests erkannte das Modell {murmur} % der Herzgeräusche und je nach Klappenfehler {lowest} % bis {highest} %.
