title: Herzgeräusch
caveat: Das Modell kennt Klappenfehler überwiegend aus Lehraufnahmen und Simulationen und ist nicht klinisch validiert.
patient_caveat: Dies ist die Auswertung einer einzelnen Aufnahme durch einen Computer und keine Diagnose; für die Behandlung ist sie nicht erprobt.
patient_advice: Besprechen Sie das Ergebnis mit Ihrer Ärztin oder Ihrem Arzt. Holen Sie sofort Hilfe bei Brustschmerz, Atemnot in Ruhe oder Ohnmacht.
brief_caveat: Am Krankenbett irrt das Modell oft.
brief_advice: Holen Sie ärztlichen Rat ein, sofort bei Brustschmerz, Atemnot in Ruhe oder Ohnmacht.
hypotheses:
  N:
    name: kein Herzgeräusch erkannt
    subject: ein Befund ohne Herzgeräusch
    object: einen Befund ohne Herzgeräusch
    patient: ein Herzschlag ohne Herzgeräusch
  AS: {name: Aortenstenose, subject: eine Aortenstenose, patient: eine verengte Aortenklappe}
  MR: {name: Mitralinsuffizienz, subject: eine Mitralinsuffizienz, patient: eine undichte Mitralklappe}
  MVP:
    name: Mitralklappenprolaps
    subject: ein Mitralklappenprolaps
    object: einen Mitralklappenprolaps
    patient: eine sich vorwölbende Mitralklappe
  MS: {name: Mitralstenose, subject: eine Mitralstenose, patient: eine verengte Mitralklappe}
findings:
  age:
    name: Alter
    number:
      noun: das Alter ({value})
      clause: das Alter beträgt {value}
      because: das Alter {value} beträgt
      if: das Alter {value} betrüge
words:
  years: Jahre
  shape_AS: Spindelform
  shape_MR: Bandform
  shape_MVP: Form aus Klick und Plateau
  shape_MS: Form aus Öffnungston und Rumpeln
  physiology_AS: versteifte Aortenklappentaschen engen die Ausflussbahn ein, sodass das Geräusch mit dem Auswurf an- und abschwillt
  physiology_MR: die Mitralklappe schließt nicht dicht, sodass während der ganzen Systole gleichmäßig Blut zurückfließt
  physiology_MVP: schlaffe Sehnenfäden lassen ein Mitralsegel in der Systole mit einem Klick zurückschlagen, danach kann Blut zurückfließen
  quiet_disease: Eine Herzerkrankung ist damit nicht ausgeschlossen; maßgeblich sind Beschwerden und eigene Untersuchung
  physiology_MS: verwachsene Mitralsegel öffnen sich mit einem Ton, und das Blut strömt in der Diastole rumpelnd durch die Enge, am lautesten zu Beginn und bei der Vorhofkontraktion
  figure_undecided: Unentschieden
  figure_time: Zeit (s)
  figure_frequency: Frequenz (Hz)
  figure_misfit: Abweichung
  figure_best: beste Form der Phase
  figure_simplest: einfachste gute Form
  figure_phase: falsche Phase
  figure_heard: mittlere Amplitude
  figure_fitted: angepasste Form
  figure_needed: Amplitude, bei der das Modell so entscheidet
  figure_control: Kontrollmodell
