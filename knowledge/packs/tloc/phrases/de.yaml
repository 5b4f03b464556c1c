title: Vorübergehender Bewusstseinsverlust
caveat: Die Schätzungen sind literaturbasiert und nicht klinisch validiert.
brief_caveat: Nicht klinisch validiert.
patient_caveat: Diese Computerschätzung ist nicht an Betroffenen geprüft und ersetzt keine ärztliche Diagnose.
patient_advice: >-
  Lassen Sie jede Bewusstlosigkeit ärztlich abklären, bevor Sie Auto fahren. Wählen Sie den Notruf, wenn sie bei
  Anstrengung, mit Brustschmerz oder Luftnot auftritt oder die Erholung ausbleibt.
brief_advice: Wählen Sie den Notruf bei Bewusstlosigkeit unter Anstrengung, mit Brustschmerz, Luftnot oder langsamer Erholung.
close_call: Mehrere Arten von Episoden können nebeneinander bestehen; ein Video-EEG kann Klarheit schaffen.
subjects: [die Episoden, der Körper, das EKG, Sie]
groups:
  history: Vorgeschichte
  drugs: Medikamente und Substanzen
  setting: Umstände
  before: Vor der Episode
  during: Während der Episode
  after: Nach der Episode
  danger: Notfallzeichen
  examination: Untersuchung
  tests: Labor und EEG
  ecg: EKG
words: {years: Jahre, deg: Grad, /min: pro Minute, mmol/L: mmol/l}
hypotheses:
  epilepsy:
    name: epileptischer Anfall
    subject: ein epileptischer Anfall
    object: einen epileptischen Anfall
    caution: eine gefährliche Rhythmusstörung kann einem Anfall gleichen
    action: Neurologisch mit EEG und MRT abklären und vom Autofahren abraten.
    patient_action: Lassen Sie sich neurologisch untersuchen, und fahren Sie vorerst nicht Auto.
  syncope:
    name: Synkope
    subject: eine Synkope
    patient: eine Ohnmacht
    caution: eine gefährliche Ursache der Synkope ist nicht ausgeschlossen
    action: EKG sowie Blutdruck im Liegen und Stehen prüfen.
    patient_action: Lassen Sie Herz und Blutdruck ärztlich untersuchen.
  reflex:
    name: Reflexsynkope
    subject: eine Reflexsynkope
    patient: eine gewöhnliche Kreislaufohnmacht
    caution: auch eine scheinbare Reflexsynkope kann eine gefährliche Ursache haben
    action: Zu Auslösern, Trinkmenge und Gegendruckmanövern beraten.
    patient_action: Legen Sie sich bei Schwindel hin, und lagern Sie die Beine hoch.
  orthostatic:
    name: orthostatische Synkope
    subject: eine orthostatische Synkope
    patient: eine Ohnmacht durch Blutdruckabfall im Stehen
    caution: ein Blutdruckabfall im Stehen kann auf einer Blutung beruhen oder eine Herzerkrankung begleiten
    action: Blutdrucksenker überprüfen, Volumen ausgleichen und nach einem Blutverlust suchen.
    patient_action: Stehen Sie langsam auf, und lassen Sie Ihre Medikamente ärztlich überprüfen.
  cardiac:
    name: kardiale Synkope
    subject: eine kardiale Synkope
    patient: eine vom Herzen ausgehende Ohnmacht
    action: Zur EKG-Überwachung und Echokardiografie stationär aufnehmen.
    patient_action: Lassen Sie sich heute ins Krankenhaus bringen, und meiden Sie Anstrengung.
  pnes:
    name: dissoziativer Anfall
    subject: ein dissoziativer Anfall
    object: einen dissoziativen Anfall
    patient: ein funktioneller (dissoziativer) Anfall
    caution: ein dissoziativer Anfall schließt eine andere Erkrankung nicht aus
    action: Mit Video-EEG sichern, die Diagnose erklären und Psychotherapie anbieten.
    patient_action: Lassen Sie sich neurologisch untersuchen, möglichst mit einem Video einer Episode.
findings:
  age:
    name: Alter
    definition: Das Alter in Jahren.
    ask: Alter erfassen
    number:
      noun: das Alter ({value})
      clause: die Person ist {value} alt
      because: die Person {value} alt ist
      if: die Person {value} alt wäre
      patient: Sie sind {value} alt
    states:
      under_35:
        label: unter 35
        noun: das Alter unter 35 Jahren
        clause: das Alter liegt unter 35 Jahren
        because: das Alter unter 35 Jahren liegt
        if: das Alter unter 35 Jahren läge
        patient: Sie sind unter 35 Jahre alt
      35_to_59:
        label: zwischen 35 und 59
        noun: das Alter zwischen 35 und 59 Jahren
        clause: das Alter liegt zwischen 35 und 59 Jahren
        because: das Alter zwischen 35 und 59 Jahren liegt
        if: das Alter zwischen 35 und 59 Jahren läge
        patient: Sie sind zwischen 35 und 59 Jahre alt
      60_to_74:
        label: zwischen 60 und 74
        noun: das Alter zwischen 60 und 74 Jahren
        clause: das Alter liegt zwischen 60 und 74 Jahren
        because: das Alter zwischen 60 und 74 Jahren liegt
        if: das Alter zwischen 60 und 74 Jahren läge
        patient: Sie sind zwischen 60 und 74 Jahre alt
      75_or_over:
        label: über 74
        noun: das Alter über 74 Jahren
        clause: das Alter liegt über 74 Jahren
        because: das Alter über 74 Jahren liegt
        if: das Alter über 74 Jahren läge
        patient: Sie sind über 74 Jahre alt
  female:
    name: weibliches Geschlecht
    definition: Die Person ist weiblich.
    ask: Geschlecht erfassen
    states:
      present:
        label: weiblich
        noun: das weibliche Geschlecht
        clause: die Person ist weiblich
        because: die Person weiblich ist
        if: die Person weiblich wäre
        patient: Sie sind weiblich
      absent:
        label: nicht weiblich
        noun: das nicht weibliche Geschlecht
        clause: die Person ist nicht weiblich
        because: die Person nicht weiblich ist
        if: die Person nicht weiblich wäre
        patient: Sie sind nicht weiblich
  psychiatric_history:
    name: psychiatrische Vorerkrankung
    definition: Eine psychische Erkrankung, etwa eine Depression oder Angststörung, wurde diagnostiziert.
    ask: nach psychiatrischen Vorerkrankungen fragen
    states:
      present:
        noun: die psychiatrische Vorerkrankung
        clause: es besteht eine psychiatrische Vorerkrankung
        because: eine psychiatrische Vorerkrankung besteht
        if: eine psychiatrische Vorerkrankung bestünde
        patient: Sie hatten seelische Beschwerden
      absent:
        noun: das Fehlen psychiatrischer Vorerkrankungen
        clause: es besteht keine psychiatrische Vorerkrankung
        because: keine psychiatrische Vorerkrankung besteht
        if: keine psychiatrische Vorerkrankung bestünde
        patient: Sie hatten keine seelische Erkrankung
  trauma_history:
    name: psychisches Trauma in der Vorgeschichte
    definition: Die Person hat Missbrauch, Gewalt oder ein anderes psychisches Trauma erlebt.
    ask: nach psychischen Traumata fragen
    states:
      present:
        noun: das frühere psychische Trauma
        clause: ein psychisches Trauma ist bekannt
        because: ein psychisches Trauma bekannt ist
        if: ein psychisches Trauma bekannt wäre
        patient: Sie haben sehr Belastendes erlebt
      absent:
        noun: das Fehlen früherer Traumata
        clause: ein psychisches Trauma ist nicht bekannt
        because: kein psychisches Trauma bekannt ist
        if: kein psychisches Trauma bekannt wäre
        patient: Sie berichten von keinen sehr belastenden Erlebnissen
  febrile_seizures:
    name: Fieberkrämpfe in der Kindheit
    definition: Im Kleinkindalter traten Anfälle bei Fieber auf.
    ask: nach Fieberkrämpfen in der Kindheit fragen
    states:
      present:
        noun: die Fieberkrämpfe in der Kindheit
        plural: true
        clause: in der Kindheit traten Fieberkrämpfe auf
        because: in der Kindheit Fieberkrämpfe auftraten
        if: in der Kindheit Fieberkrämpfe aufgetreten wären
        patient: Sie hatten als Kind Fieberkrämpfe
      absent:
        noun: das Fehlen von Fieberkrämpfen
        clause: in der Kindheit traten keine Fieberkrämpfe auf
        because: in der Kindheit keine Fieberkrämpfe auftraten
        if: in der Kindheit keine Fieberkrämpfe aufgetreten wären
        patient: Sie hatten als Kind keine Fieberkrämpfe
  brain_injury:
    name: frühere Hirnschädigung
    definition: Ein schweres Schädel-Hirn-Trauma, ein Schlaganfall, ein Hirntumor oder eine Hirnentzündung ist bekannt.
    ask: nach früheren Hirnschädigungen fragen
    states:
      present:
        noun: die frühere Hirnschädigung
        clause: eine Hirnschädigung ist bekannt
        because: eine Hirnschädigung bekannt ist
        if: eine Hirnschädigung bekannt wäre
        patient: Sie hatten eine Verletzung oder Erkrankung des Gehirns
      absent:
        noun: das Fehlen einer Hirnschädigung
        clause: eine Hirnschädigung ist nicht bekannt
        because: keine Hirnschädigung bekannt ist
        if: keine Hirnschädigung bekannt wäre
        patient: Sie hatten keine Verletzung oder Erkrankung des Gehirns
  heart_disease:
    name: bekannte Herzerkrankung
    definition: Eine strukturelle, ischämische oder rhythmologische Herzerkrankung wurde diagnostiziert.
    ask: nach Herzerkrankungen fragen
    states:
      present:
        noun: die bekannte Herzerkrankung
        clause: eine Herzerkrankung ist bekannt
        because: eine Herzerkrankung bekannt ist
        if: eine Herzerkrankung bekannt wäre
        patient: Sie haben eine Herzerkrankung
      absent:
        noun: das Fehlen einer Herzerkrankung
        clause: eine Herzerkrankung ist nicht bekannt
        because: keine Herzerkrankung bekannt ist
        if: keine Herzerkrankung bekannt wäre
        patient: Sie haben keine bekannte Herzerkrankung
  upright_only:
    name: Beginn nur in aufrechter Haltung
    definition: Die Episoden beginnen nur im Stehen, Gehen oder aufrechten Sitzen.
    ask: fragen, ob die Episoden nur in aufrechter Haltung auftreten
    states:
      present:
        noun: der Beginn nur in aufrechter Haltung
        clause: die Episoden treten nur in aufrechter Haltung auf
        because: die Episoden nur in aufrechter Haltung auftreten
        if: die Episoden nur in aufrechter Haltung aufträten
        patient: die Episoden treten nur im Stehen oder Sitzen auf
      absent:
        noun: der lageunabhängige Beginn
        clause: die Episoden treten nicht nur in aufrechter Haltung auf
        because: die Episoden nicht nur in aufrechter Haltung auftreten
        if: die Episoden nicht nur in aufrechter Haltung aufträten
        patient: die Episoden treten nicht nur im Stehen oder Sitzen auf
  relieved_by_lying_down:
    name: Besserung im Liegen
    definition: Hinsetzen oder Hinlegen lindert die Beschwerden oder wendet die Episode ab.
    ask: fragen, ob Hinlegen die Beschwerden lindert
    states:
      present:
        noun: die Besserung im Liegen
        clause: die Episoden bessern sich im Liegen
        because: die Episoden sich im Liegen bessern
        if: die Episoden sich im Liegen bessern würden
        patient: die Episoden bessern sich im Liegen
      absent:
        noun: die fehlende Besserung im Liegen
        clause: die Episoden bessern sich im Liegen nicht
        because: die Episoden sich im Liegen nicht bessern
        if: die Episoden sich im Liegen nicht bessern würden
        patient: die Episoden bessern sich im Liegen nicht
  situational_trigger:
    name: situativer Auslöser
    definition: >-
      Die Episoden folgen auf langes Stehen, Hitze, Husten, Wasserlassen oder einen kurzen äußeren Reiz wie einen
      Nadelstich oder eine kleine Verletzung. Innere Schmerzen, etwa Kopf- oder Bauchschmerz, zählen nicht.
    ask: nach Auslösern wie langem Stehen, Hitze oder einer Blutabnahme fragen
    states:
      present:
        noun: der situative Auslöser
        clause: die Episoden haben einen situativen Auslöser
        because: die Episoden einen situativen Auslöser haben
        if: die Episoden einen situativen Auslöser hätten
        patient: die Episoden folgen etwa auf langes Stehen, Hitze oder eine Blutabnahme
      absent:
        noun: das Fehlen situativer Auslöser
        clause: die Episoden haben keinen situativen Auslöser
        because: die Episoden keinen situativen Auslöser haben
        if: die Episoden keinen situativen Auslöser hätten
        patient: die Episoden folgen nicht auf langes Stehen, Hitze oder eine Blutabnahme
  emotional_trigger:
    name: emotionaler Auslöser
    definition: Die Episoden folgen auf Stress, Konflikte oder starke Gefühle.
    ask: nach emotionalen Auslösern fragen
    states:
      present:
        noun: der emotionale Auslöser
        clause: die Episoden folgen auf emotionale Belastung
        because: die Episoden auf emotionale Belastung folgen
        if: die Episoden auf emotionale Belastung folgen würden
        patient: die Episoden folgen auf Stress oder starke Gefühle
      absent:
        noun: das Fehlen emotionaler Auslöser
        clause: die Episoden haben keinen emotionalen Auslöser
        because: die Episoden keinen emotionalen Auslöser haben
        if: die Episoden keinen emotionalen Auslöser hätten
        patient: die Episoden folgen nicht auf Stress oder starke Gefühle
  onset_from_sleep:
    name: Beginn aus dem Schlaf
    definition: Mindestens eine Episode trat aus dem Schlaf heraus auf.
    ask: fragen, ob Episoden aus dem Schlaf heraus auftreten
    states:
      present:
        noun: der Beginn aus dem Schlaf
        clause: die Episoden treten aus dem Schlaf heraus auf
        because: die Episoden aus dem Schlaf heraus auftreten
        if: die Episoden aus dem Schlaf heraus aufträten
        patient: die Episoden können im Schlaf beginnen
      absent:
        noun: das Fehlen von Episoden im Schlaf
        clause: die Episoden treten nicht aus dem Schlaf heraus auf
        because: die Episoden nicht aus dem Schlaf heraus auftreten
        if: die Episoden nicht aus dem Schlaf heraus aufträten
        patient: die Episoden beginnen nicht im Schlaf
  lightheadedness:
    name: Benommenheit zuvor
    definition: Unmittelbar zuvor treten Schwindel, Benommenheit oder Schwarzwerden vor Augen auf.
    ask: nach vorausgehender Benommenheit fragen
    states:
      present:
        noun: die vorausgehende Benommenheit
        clause: die Episoden beginnen mit Benommenheit
        because: die Episoden mit Benommenheit beginnen
        if: die Episoden mit Benommenheit beginnen würden
        patient: Ihnen wird vorher schwindelig
      absent:
        noun: das Fehlen von Benommenheit
        clause: die Episoden beginnen ohne Benommenheit
        because: die Episoden ohne Benommenheit beginnen
        if: die Episoden ohne Benommenheit beginnen würden
        patient: Ihnen wird vorher nicht schwindelig
  sweating:
    name: Schwitzen zuvor
    definition: Unmittelbar zuvor treten Schwitzen oder ein Hitzegefühl auf.
    ask: nach vorausgehendem Schwitzen fragen
    states:
      present:
        noun: das vorausgehende Schwitzen
        clause: die Episoden kündigen sich durch Schwitzen an
        because: die Episoden sich durch Schwitzen ankündigen
        if: die Episoden sich durch Schwitzen ankündigen würden
        patient: Sie schwitzen vorher
      absent:
        noun: das Fehlen von Schwitzen
        clause: zuvor tritt kein Schwitzen auf
        because: zuvor kein Schwitzen auftritt
        if: zuvor kein Schwitzen aufträte
        patient: Sie schwitzen vorher nicht
  nausea:
    name: Übelkeit zuvor
    definition: Unmittelbar zuvor tritt Übelkeit auf.
    ask: nach vorausgehender Übelkeit fragen
    states:
      present:
        noun: die vorausgehende Übelkeit
        clause: zuvor besteht Übelkeit
        because: zuvor Übelkeit besteht
        if: zuvor Übelkeit bestünde
        patient: Ihnen wird vorher übel
      absent:
        noun: das Fehlen von Übelkeit
        clause: zuvor besteht keine Übelkeit
        because: zuvor keine Übelkeit besteht
        if: zuvor keine Übelkeit bestünde
        patient: Ihnen wird vorher nicht übel
  pallor:
    name: Blässe
    definition: Anwesende sehen die Person vor oder während der Episode blass werden.
    ask: Anwesende nach Blässe fragen
    states:
      present:
        noun: die Blässe
        clause: die Episoden gehen mit Blässe einher
        because: die Episoden mit Blässe einhergehen
        if: die Episoden mit Blässe einhergingen
        patient: Sie werden blass
      absent:
        noun: das Fehlen von Blässe
        clause: die Episoden verlaufen ohne Blässe
        because: die Episoden ohne Blässe verlaufen
        if: die Episoden ohne Blässe verliefen
        patient: Sie werden nicht blass
  palpitations:
    name: Palpitationen zuvor
    definition: Unmittelbar zuvor rast, pocht oder stolpert das Herz.
    ask: nach vorausgehenden Palpitationen fragen
    states:
      present:
        noun: die vorausgehenden Palpitationen
        plural: true
        clause: zuvor treten Palpitationen auf
        because: zuvor Palpitationen auftreten
        if: zuvor Palpitationen aufträten
        patient: Sie spüren vorher Herzrasen oder Herzstolpern
      absent:
        noun: das Fehlen von Palpitationen
        clause: zuvor treten keine Palpitationen auf
        because: zuvor keine Palpitationen auftreten
        if: zuvor keine Palpitationen aufträten
        patient: Sie spüren vorher kein Herzrasen
  deja_vu:
    name: Déjà-vu zuvor
    definition: Unmittelbar zuvor tritt ein intensives Vertrautheits- oder Fremdheitsgefühl auf.
    ask: nach einem Déjà-vu fragen
    states:
      present:
        noun: das vorausgehende Déjà-vu
        clause: die Episoden beginnen mit einem Déjà-vu
        because: die Episoden mit einem Déjà-vu beginnen
        if: die Episoden mit einem Déjà-vu beginnen würden
        patient: Ihnen kommt vorher alles seltsam vertraut vor
      absent:
        noun: das Fehlen eines Déjà-vu
        clause: die Episoden beginnen ohne Déjà-vu
        because: die Episoden ohne Déjà-vu beginnen
        if: die Episoden ohne Déjà-vu beginnen würden
        patient: Sie haben vorher kein seltsames Vertrautheitsgefühl
  panic_symptoms:
    name: Paniksymptome
    definition: Die Episode geht mit starker Angst, Todesangst oder Angst vor Kontrollverlust einher.
    ask: nach Paniksymptomen fragen
    states:
      present:
        noun: die Paniksymptome
        plural: true
        clause: die Episoden gehen mit Paniksymptomen einher
        because: die Episoden mit Paniksymptomen einhergehen
        if: die Episoden mit Paniksymptomen einhergingen
        patient: Sie empfinden dabei Panik
      absent:
        noun: das Fehlen von Paniksymptomen
        clause: die Episoden verlaufen ohne Paniksymptome
        because: die Episoden ohne Paniksymptome verlaufen
        if: die Episoden ohne Paniksymptome verliefen
        patient: Sie empfinden dabei keine Panik
  hyperventilation:
    name: Hyperventilation
    definition: Vor oder während der Episode wird schnell oder tief geatmet.
    ask: nach Hyperventilation fragen
    states:
      present:
        noun: die Hyperventilation
        clause: es kommt zu Hyperventilation
        because: es zu Hyperventilation kommt
        if: es zu Hyperventilation käme
        patient: Sie atmen dabei sehr schnell
      absent:
        noun: das Fehlen von Hyperventilation
        clause: es kommt nicht zu Hyperventilation
        because: es nicht zu Hyperventilation kommt
        if: es nicht zu Hyperventilation käme
        patient: Sie atmen dabei nicht auffällig schnell
  eyes_closed:
    name: geschlossene Augen
    definition: Die Augen bleiben während des größten Teils der Episode geschlossen.
    ask: Anwesende fragen, ob die Augen geschlossen bleiben
    states:
      present:
        noun: die geschlossenen Augen
        plural: true
        clause: die Augen bleiben geschlossen
        because: die Augen geschlossen bleiben
        if: die Augen geschlossen blieben
        patient: Ihre Augen bleiben geschlossen
      absent:
        noun: die offenen Augen
        plural: true
        clause: die Augen bleiben offen
        because: die Augen offen bleiben
        if: die Augen offen blieben
        patient: Ihre Augen bleiben offen
  head_turning:
    name: Kopfwendung
    definition: Der Kopf dreht sich forciert zu einer Seite und verharrt dort.
    ask: Anwesende nach einer Kopfwendung fragen
    states:
      present:
        noun: die Kopfwendung
        clause: der Kopf dreht sich zu einer Seite
        because: der Kopf sich zu einer Seite dreht
        if: der Kopf sich zu einer Seite drehen würde
        patient: Ihr Kopf dreht sich zu einer Seite
      absent:
        noun: das Fehlen einer Kopfwendung
        clause: der Kopf dreht sich nicht zur Seite
        because: der Kopf sich nicht zur Seite dreht
        if: der Kopf sich nicht zur Seite drehen würde
        patient: Ihr Kopf dreht sich nicht zur Seite
  tonic_posture:
    name: Versteifung
    definition: Körper oder Gliedmaßen versteifen sich oder verharren in ungewöhnlicher Haltung.
    ask: Anwesende nach einer Versteifung fragen
    states:
      present:
        noun: die Versteifung
        clause: der Körper versteift sich
        because: der Körper sich versteift
        if: der Körper sich versteifen würde
        patient: Ihr Körper wird steif
      absent:
        noun: das Fehlen einer Versteifung
        clause: der Körper versteift sich nicht
        because: der Körper sich nicht versteift
        if: der Körper sich nicht versteifen würde
        patient: Ihr Körper wird nicht steif
  prolonged_jerking:
    name: anhaltende Zuckungen
    definition: Die Gliedmaßen zucken mehr als etwa zwanzigmal; wenige kurze Zuckungen zählen nicht.
    ask: Anwesende nach der Dauer von Zuckungen fragen
    states:
      present:
        label: über zwanzig Zuckungen
        noun: die anhaltenden Zuckungen
        plural: true
        clause: es treten anhaltende Zuckungen auf
        because: anhaltende Zuckungen auftreten
        if: anhaltende Zuckungen aufträten
        patient: Ihre Arme oder Beine zucken lange
      absent:
        label: wenige oder keine Zuckungen
        noun: das Fehlen anhaltender Zuckungen
        clause: es treten keine anhaltenden Zuckungen auf
        because: keine anhaltenden Zuckungen auftreten
        if: keine anhaltenden Zuckungen aufträten
        patient: Ihre Arme und Beine zucken nicht lange
  loss_of_tone:
    name: Tonusverlust
    definition: Der Körper erschlafft und sackt zusammen.
    ask: Anwesende nach einem Tonusverlust fragen
    states:
      present:
        noun: der Tonusverlust
        clause: der Körper erschlafft
        because: der Körper erschlafft
        if: der Körper erschlaffen würde
        patient: Sie sacken schlaff zusammen
      absent:
        noun: der erhaltene Tonus
        clause: der Körper erschlafft nicht
        because: der Körper nicht erschlafft
        if: der Körper nicht erschlaffen würde
        patient: Sie sacken nicht schlaff zusammen
  asynchronous_movements:
    name: asynchrone Bewegungen
    definition: Die Gliedmaßen bewegen sich nicht im Gleichtakt.
    ask: Anwesende nach asynchronen Bewegungen fragen
    states:
      present:
        noun: die asynchronen Bewegungen
        plural: true
        clause: die Gliedmaßen bewegen sich asynchron
        because: die Gliedmaßen sich asynchron bewegen
        if: die Gliedmaßen sich asynchron bewegen würden
        patient: Ihre Arme und Beine bewegen sich durcheinander
      absent:
        noun: das Fehlen asynchroner Bewegungen
        clause: asynchrone Bewegungen fehlen
        because: asynchrone Bewegungen fehlen
        if: asynchrone Bewegungen fehlen würden
        patient: Ihre Arme und Beine bewegen sich nicht durcheinander
  side_to_side_movement:
    name: Hin-und-her-Bewegungen
    definition: Kopf oder Rumpf bewegen sich von einer Seite zur anderen.
    ask: Anwesende nach Hin-und-her-Bewegungen fragen
    states:
      present:
        noun: die Hin-und-her-Bewegungen
        plural: true
        clause: Kopf oder Rumpf bewegen sich hin und her
        because: Kopf oder Rumpf sich hin und her bewegen
        if: Kopf oder Rumpf sich hin und her bewegen würden
        patient: Ihr Kopf oder Körper bewegt sich hin und her
      absent:
        noun: das Fehlen von Hin-und-her-Bewegungen
        clause: Hin-und-her-Bewegungen fehlen
        because: Hin-und-her-Bewegungen fehlen
        if: Hin-und-her-Bewegungen fehlen würden
        patient: Kopf und Körper bewegen sich nicht hin und her
  pelvic_thrusting:
    name: Beckenstöße
    definition: Das Becken bewegt sich rhythmisch vor und zurück.
    ask: Anwesende nach Beckenstößen fragen
    states:
      present:
        noun: die Beckenstöße
        plural: true
        clause: es treten Beckenstöße auf
        because: Beckenstöße auftreten
        if: Beckenstöße aufträten
        patient: Ihr Becken bewegt sich vor und zurück
      absent:
        noun: das Fehlen von Beckenstößen
        clause: es treten keine Beckenstöße auf
        because: keine Beckenstöße auftreten
        if: keine Beckenstöße aufträten
        patient: Ihr Becken bewegt sich nicht vor und zurück
  fluctuating_course:
    name: fluktuierender Verlauf
    definition: Die Bewegungen schwellen innerhalb einer Episode an und ab oder setzen aus.
    ask: Anwesende fragen, ob die Episode an- und abschwillt
    states:
      present:
        noun: der fluktuierende Verlauf
        clause: die Episoden verlaufen fluktuierend
        because: die Episoden fluktuierend verlaufen
        if: die Episoden fluktuierend verliefen
        patient: die Episoden verlaufen in Wellen
      absent:
        noun: der gleichmäßige Verlauf
        clause: die Episoden verlaufen nicht fluktuierend
        because: die Episoden nicht fluktuierend verlaufen
        if: die Episoden nicht fluktuierend verliefen
        patient: die Episoden verlaufen nicht in Wellen
  ictal_crying:
    name: Weinen während der Episode
    definition: Die Person weint während der Episode; ein einzelner Schrei zu Beginn zählt nicht.
    ask: Anwesende nach Weinen während der Episode fragen
    states:
      present:
        noun: das Weinen während der Episode
        clause: die Episoden gehen mit Weinen einher
        because: die Episoden mit Weinen einhergehen
        if: die Episoden mit Weinen einhergingen
        patient: Sie weinen während der Episoden
      absent:
        noun: das Fehlen von Weinen
        clause: die Episoden verlaufen ohne Weinen
        because: die Episoden ohne Weinen verlaufen
        if: die Episoden ohne Weinen verliefen
        patient: Sie weinen während der Episoden nicht
  over_two_minutes:
    name: Dauer über zwei Minuten
    definition: Die Person reagiert länger als zwei Minuten nicht.
    ask: nach der Dauer der Episoden fragen
    states:
      present:
        label: über zwei Minuten
        noun: die lange Dauer
        clause: die Episoden dauern länger als zwei Minuten
        because: die Episoden länger als zwei Minuten dauern
        if: die Episoden länger als zwei Minuten dauern würden
        patient: die Episoden dauern länger als zwei Minuten
      absent:
        label: höchstens zwei Minuten
        noun: die kurze Dauer
        clause: die Episoden dauern höchstens zwei Minuten
        because: die Episoden höchstens zwei Minuten dauern
        if: die Episoden höchstens zwei Minuten dauern würden
        patient: die Episoden sind nach höchstens zwei Minuten vorbei
  recalls_event:
    name: Erinnerung an die Episode
    definition: Die Person erinnert sich an die Zeit, in der sie bewusstlos wirkte.
    ask: nach der Erinnerung an die Episode fragen
    states:
      present:
        noun: die erhaltene Erinnerung
        clause: die Erinnerung an die Episode ist erhalten
        because: die Erinnerung an die Episode erhalten ist
        if: die Erinnerung an die Episode erhalten wäre
        patient: Sie erinnern sich an die Episoden
      absent:
        noun: die Amnesie für die Episode
        clause: für die Episode besteht eine Amnesie
        because: für die Episode eine Amnesie besteht
        if: für die Episode eine Amnesie bestünde
        patient: Sie erinnern sich nicht an die Episoden
  lateral_tongue_bite:
    name: lateraler Zungenbiss
    definition: Der Zungenrand ist verletzt; ein Biss in die Spitze zählt nicht.
    ask: auf einen lateralen Zungenbiss untersuchen
    states:
      present:
        noun: der laterale Zungenbiss
        clause: es liegt ein lateraler Zungenbiss vor
        because: ein lateraler Zungenbiss vorliegt
        if: ein lateraler Zungenbiss vorläge
        patient: Sie haben sich seitlich auf die Zunge gebissen
      absent:
        noun: das Fehlen eines lateralen Zungenbisses
        clause: es liegt kein lateraler Zungenbiss vor
        because: kein lateraler Zungenbiss vorliegt
        if: kein lateraler Zungenbiss vorläge
        patient: Sie haben sich nicht seitlich auf die Zunge gebissen
  urinary_incontinence:
    name: Einnässen
    definition: Während der Episode geht Urin ab.
    ask: nach Einnässen fragen
    states:
      present:
        noun: das Einnässen
        clause: es kommt zum Einnässen
        because: es zum Einnässen kommt
        if: es zum Einnässen käme
        patient: Sie verlieren dabei Urin
      absent:
        noun: die erhaltene Kontinenz
        clause: es kommt nicht zum Einnässen
        because: es nicht zum Einnässen kommt
        if: es nicht zum Einnässen käme
        patient: Sie verlieren dabei keinen Urin
  postictal_confusion:
    name: Verwirrtheit danach
    definition: Danach besteht für Minuten oder länger Verwirrtheit oder Desorientiertheit.
    ask: nach anschließender Verwirrtheit fragen
    states:
      present:
        noun: die anschließende Verwirrtheit
        clause: danach besteht Verwirrtheit
        because: danach Verwirrtheit besteht
        if: danach Verwirrtheit bestünde
        patient: Sie sind danach verwirrt
      absent:
        noun: die rasche Reorientierung
        clause: die Reorientierung erfolgt rasch
        because: die Reorientierung rasch erfolgt
        if: die Reorientierung rasch erfolgen würde
        patient: Sie sind danach schnell wieder klar
  stertorous_breathing:
    name: röchelnde Atmung danach
    definition: Nach der Episode ist die Atmung tief, laut und schnarchend.
    ask: Anwesende nach röchelnder Atmung fragen
    states:
      present:
        noun: die röchelnde Atmung danach
        clause: die Atmung ist danach röchelnd
        because: die Atmung danach röchelnd ist
        if: die Atmung danach röchelnd wäre
        patient: Sie atmen danach laut und schnarchend
      absent:
        noun: die ruhige Atmung danach
        clause: die Atmung ist danach ruhig
        because: die Atmung danach ruhig ist
        if: die Atmung danach ruhig wäre
        patient: Sie atmen danach ruhig
  eeg_epileptiform:
    name: epilepsietypisches EEG
    definition: Ein EEG zeigt eindeutige epilepsietypische Potenziale, etwa Spikes oder Spike-Waves.
    ask: ein EEG ableiten
    states:
      present:
        label: epilepsietypisch
        noun: das epilepsietypische EEG
        clause: das EEG zeigt epilepsietypische Potenziale
        because: das EEG epilepsietypische Potenziale zeigt
        if: das EEG epilepsietypische Potenziale zeigen würde
        patient: Ihre Hirnstrommessung (EEG) zeigt für Epilepsie typische Muster
      absent:
        label: nicht epilepsietypisch
        noun: das EEG ohne epilepsietypische Potenziale
        clause: das EEG zeigt keine epilepsietypischen Potenziale
        because: das EEG keine epilepsietypischen Potenziale zeigt
        if: das EEG keine epilepsietypischen Potenziale zeigen würde
        patient: Ihre Hirnstrommessung (EEG) zeigt keine für Epilepsie typischen Muster
  abnormal_ecg:
    name: auffälliges EKG
    definition: Ein 12-Kanal-EKG ist auffällig. Nicht vorhanden heißt, es wurde abgeleitet und ist unauffällig.
    ask: ein 12-Kanal-EKG ableiten
    states:
      present:
        label: auffällig
        noun: das auffällige EKG
        clause: das EKG ist auffällig
        because: das EKG auffällig ist
        if: das EKG auffällig wäre
        patient: Ihr EKG ist auffällig
      absent:
        label: unauffällig
        noun: das unauffällige EKG
        clause: das EKG ist unauffällig
        because: das EKG unauffällig ist
        if: das EKG unauffällig wäre
        patient: Ihr EKG ist unauffällig
  heart_failure:
    name: Herzinsuffizienz
    definition: Eine Herzinsuffizienz ist bekannt oder klinisch erkennbar.
    ask: auf eine Herzinsuffizienz untersuchen
    states:
      present:
        noun: die Herzinsuffizienz
        clause: es besteht eine Herzinsuffizienz
        because: eine Herzinsuffizienz besteht
        if: eine Herzinsuffizienz bestünde
        patient: Sie haben eine Herzschwäche
      absent:
        noun: das Fehlen einer Herzinsuffizienz
        clause: es besteht keine Herzinsuffizienz
        because: keine Herzinsuffizienz besteht
        if: keine Herzinsuffizienz bestünde
        patient: Sie haben keine Herzschwäche
  during_exertion:
    name: Beginn unter Belastung
    definition: Das Bewusstsein ging während körperlicher Belastung verloren, nicht danach.
    ask: fragen, ob die Episode unter Belastung auftrat
    states:
      present:
        noun: der Beginn unter Belastung
        clause: die Episode trat unter Belastung auf
        because: die Episode unter Belastung auftrat
        if: die Episode unter Belastung aufgetreten wäre
        patient: Sie wurden bei Anstrengung bewusstlos
      absent:
        noun: der Beginn ohne Belastung
        clause: die Episode trat nicht unter Belastung auf
        because: die Episode nicht unter Belastung auftrat
        if: die Episode nicht unter Belastung aufgetreten wäre
        patient: Sie wurden nicht bei Anstrengung bewusstlos
  family_sudden_death:
    name: plötzlicher Herztod in der Familie
    definition: In der Familie gab es einen plötzlichen Herztod unter 40 Jahren oder eine erbliche Herzerkrankung.
    ask: nach plötzlichem Herztod oder erblichen Herzerkrankungen in der Familie fragen
    states:
      present:
        noun: der plötzliche Herztod in der Familie
        clause: in der Familie gab es einen plötzlichen Herztod
        because: es in der Familie einen plötzlichen Herztod gab
        if: es in der Familie einen plötzlichen Herztod gegeben hätte
        patient: in Ihrer Familie gab es einen plötzlichen Herztod oder ein erbliches Herzleiden
      absent:
        noun: die leere kardiale Familienanamnese
        clause: in der Familie gab es keinen plötzlichen Herztod
        because: es in der Familie keinen plötzlichen Herztod gab
        if: es in der Familie keinen plötzlichen Herztod gegeben hätte
        patient: in Ihrer Familie gab es keinen plötzlichen Herztod
  new_breathlessness:
    name: neue Luftnot
    definition: Es besteht neue oder ungeklärte Luftnot.
    ask: nach neuer Luftnot fragen
    states:
      present:
        noun: die neue Luftnot
        clause: es besteht neue Luftnot
        because: neue Luftnot besteht
        if: neue Luftnot bestünde
        patient: Sie sind neuerdings kurzatmig
      absent:
        noun: das Fehlen von Luftnot
        clause: es besteht keine neue Luftnot
        because: keine neue Luftnot besteht
        if: keine neue Luftnot bestünde
        patient: Sie sind nicht neuerdings kurzatmig
  heart_murmur:
    name: Herzgeräusch
    definition: Bei der Auskultation ist ein Herzgeräusch zu hören.
    ask: das Herz auskultieren
    states:
      present:
        noun: das Herzgeräusch
        clause: ein Herzgeräusch ist zu hören
        because: ein Herzgeräusch zu hören ist
        if: ein Herzgeräusch zu hören wäre
        patient: Sie haben ein Herzgeräusch
      absent:
        noun: das Fehlen eines Herzgeräuschs
        clause: ein Herzgeräusch ist nicht zu hören
        because: kein Herzgeräusch zu hören ist
        if: kein Herzgeräusch zu hören wäre
        patient: bei Ihnen wurde kein Herzgeräusch gehört
  chest_pain:
    name: Brustschmerz
    definition: Vor oder während der Episode tritt Brustschmerz auf.
    ask: nach Brustschmerz fragen
    states:
      present:
        noun: der Brustschmerz
        clause: es besteht Brustschmerz
        because: Brustschmerz besteht
        if: Brustschmerz bestünde
        patient: Sie haben Schmerzen in der Brust
      absent:
        noun: das Fehlen von Brustschmerz
        clause: es besteht kein Brustschmerz
        because: kein Brustschmerz besteht
        if: kein Brustschmerz bestünde
        patient: Sie haben keine Schmerzen in der Brust
  onset_lying_down:
    name: Beginn im Liegen
    definition: Das Bewusstsein ging im Liegen aus dem Wachzustand verloren.
    ask: fragen, ob eine Episode im Liegen begann
    states:
      present:
        noun: der Beginn im Liegen
        clause: eine Episode begann im Liegen
        because: eine Episode im Liegen begann
        if: eine Episode im Liegen begonnen hätte
        patient: Sie wurden im Liegen bewusstlos
      absent:
        noun: das Fehlen von Episoden im Liegen
        clause: keine Episode begann im Liegen
        because: keine Episode im Liegen begann
        if: keine Episode im Liegen begonnen hätte
        patient: Sie wurden nicht im Liegen bewusstlos
  no_warning:
    name: Beginn ohne Vorwarnung
    definition: Das Bewusstsein ging ohne Prodromi oder nach weniger als 10 Sekunden verloren.
    ask: fragen, ob sich der Kollaps angekündigt hat
    states:
      present:
        noun: der Beginn ohne Vorwarnung
        clause: die Episode kam ohne Vorwarnung
        because: die Episode ohne Vorwarnung kam
        if: die Episode ohne Vorwarnung gekommen wäre
        patient: Sie wurden ohne Vorwarnung bewusstlos
      absent:
        noun: die Prodromi
        plural: true
        clause: die Episode kündigte sich an
        because: die Episode sich ankündigte
        if: die Episode sich angekündigt hätte
        patient: Sie haben es kommen gespürt
  on_standing_up:
    name: Beginn nach dem Aufstehen
    definition: Die Episoden beginnen binnen Minuten nach dem Aufstehen.
    ask: fragen, ob die Episoden kurz nach dem Aufstehen auftreten
    states:
      present:
        noun: der Beginn nach dem Aufstehen
        clause: die Episoden treten nach dem Aufstehen auf
        because: die Episoden nach dem Aufstehen auftreten
        if: die Episoden nach dem Aufstehen aufträten
        patient: die Episoden kommen kurz nach dem Aufstehen
      absent:
        noun: der fehlende Bezug zum Aufstehen
        clause: die Episoden hängen nicht mit dem Aufstehen zusammen
        because: die Episoden nicht mit dem Aufstehen zusammenhängen
        if: die Episoden nicht mit dem Aufstehen zusammenhingen
        patient: die Episoden hängen nicht mit dem Aufstehen zusammen
  postural_bp_drop:
    name: Blutdruckabfall im Stehen
    definition: >-
      Im Stehen fällt der Blutdruck systolisch um 20 oder diastolisch um 10 mmHg, oder systolisch unter 90 mmHg.
    ask: den Blutdruck im Liegen und über drei Minuten im Stehen messen
    states:
      present:
        noun: der Blutdruckabfall im Stehen
        clause: der Blutdruck fällt im Stehen ab
        because: der Blutdruck im Stehen abfällt
        if: der Blutdruck im Stehen abfiele
        patient: Ihr Blutdruck fällt im Stehen ab
      absent:
        noun: der stabile Blutdruck im Stehen
        clause: der Blutdruck bleibt im Stehen stabil
        because: der Blutdruck im Stehen stabil bleibt
        if: der Blutdruck im Stehen stabil bliebe
        patient: Ihr Blutdruck bleibt im Stehen stabil
  neck_pressure_trigger:
    name: Druck auf den Hals als Auslöser
    definition: Die Episoden folgen auf Kopfdrehen, Rasieren oder einen engen Kragen.
    ask: fragen, ob Kopfdrehen, Rasieren oder ein enger Kragen die Episoden auslösen
    states:
      present:
        noun: die Auslösung durch Halsdruck
        clause: die Episoden folgen auf Druck am Hals
        because: die Episoden auf Druck am Hals folgen
        if: die Episoden auf Druck am Hals folgen würden
        patient: die Episoden folgen auf Druck am Hals
      absent:
        noun: die fehlende Auslösung durch Halsdruck
        clause: die Episoden folgen nicht auf Druck am Hals
        because: die Episoden nicht auf Druck am Hals folgen
        if: die Episoden nicht auf Druck am Hals folgen würden
        patient: die Episoden folgen nicht auf Druck am Hals
  hypotensive_drug:
    name: blutdrucksenkende Medikation
    definition: Ein blutdrucksenkendes Medikament wird eingenommen.
    ask: nach Blutdrucksenkern und kürzlichen Dosisänderungen fragen
    states:
      present:
        noun: die blutdrucksenkende Medikation
        clause: ein Blutdrucksenker wird eingenommen
        because: ein Blutdrucksenker eingenommen wird
        if: ein Blutdrucksenker eingenommen würde
        patient: Sie nehmen ein blutdrucksenkendes Medikament
      absent:
        noun: das Fehlen blutdrucksenkender Medikamente
        clause: Blutdrucksenker werden nicht eingenommen
        because: keine Blutdrucksenker eingenommen werden
        if: keine Blutdrucksenker eingenommen würden
        patient: Sie nehmen kein blutdrucksenkendes Medikament
  autonomic_disease:
    name: autonome Störung
    definition: Es besteht ein Parkinson-Syndrom, eine Multisystematrophie oder eine autonome Neuropathie.
    ask: nach einem Parkinson-Syndrom oder einer autonomen Neuropathie fragen
    states:
      present:
        noun: die autonome Störung
        clause: eine autonome Störung ist bekannt
        because: eine autonome Störung bekannt ist
        if: eine autonome Störung bekannt wäre
        patient: Sie haben eine Nervenerkrankung, die den Blutdruck beeinflusst
      absent:
        noun: das Fehlen einer autonomen Störung
        clause: eine autonome Störung ist nicht bekannt
        because: keine autonome Störung bekannt ist
        if: keine autonome Störung bekannt wäre
        patient: Sie haben keine Nervenerkrankung, die den Blutdruck beeinflusst
  volume_loss:
    name: Volumenmangel
    definition: Kürzlich bestanden Durchfall, Erbrechen oder eine zu geringe Trinkmenge.
    ask: nach Durchfall, Erbrechen und der Trinkmenge fragen
    states:
      present:
        noun: der Volumenmangel
        clause: es besteht ein Volumenmangel
        because: ein Volumenmangel besteht
        if: ein Volumenmangel bestünde
        patient: Sie haben Flüssigkeit verloren oder zu wenig getrunken
      absent:
        noun: das Fehlen eines Volumenmangels
        clause: es besteht kein Volumenmangel
        because: kein Volumenmangel besteht
        if: kein Volumenmangel bestünde
        patient: Sie haben keine Flüssigkeit verloren
  qt_prolonging_drug:
    name: QT-verlängernde Medikation
    definition: Ein Medikament wird eingenommen, das die QT-Zeit verlängert.
    ask: die Medikation auf QT-verlängernde Mittel prüfen
    states:
      present:
        noun: die QT-verlängernde Medikation
        clause: ein QT-verlängerndes Medikament wird eingenommen
        because: ein QT-verlängerndes Medikament eingenommen wird
        if: ein QT-verlängerndes Medikament eingenommen würde
        patient: Sie nehmen ein Medikament, das den Herzrhythmus stören kann
      absent:
        noun: das Fehlen QT-verlängernder Medikamente
        clause: QT-verlängernde Medikamente werden nicht eingenommen
        because: kein QT-verlängerndes Medikament eingenommen wird
        if: kein QT-verlängerndes Medikament eingenommen würde
        patient: Sie nehmen kein Medikament, das den Herzrhythmus stört
  cyanosis:
    name: Zyanose
    definition: Anwesende sehen die Person blau anlaufen.
    ask: Anwesende fragen, ob die Person blau anlief
    states:
      present:
        noun: die Zyanose
        clause: es kommt zu einer Zyanose
        because: es zu einer Zyanose kommt
        if: es zu einer Zyanose käme
        patient: Sie laufen blau an
      absent:
        noun: das Fehlen einer Zyanose
        clause: es kommt zu keiner Zyanose
        because: es zu keiner Zyanose kommt
        if: es zu keiner Zyanose käme
        patient: Sie laufen nicht blau an
  automatisms:
    name: starrer Blick oder Automatismen
    definition: Während der Episode fallen ein starrer Blick, Schmatzen, Kauen oder Nesteln auf.
    ask: Anwesende nach starrem Blick, Schmatzen, Kauen oder Nesteln fragen
    states:
      present:
        noun: starrer Blick oder Automatismen
        plural: true
        clause: ein starrer Blick oder Automatismen treten auf
        because: ein starrer Blick oder Automatismen auftreten
        if: ein starrer Blick oder Automatismen aufträten
        patient: Sie starren, kauen oder nesteln während der Episoden
      absent:
        noun: das Fehlen von Automatismen
        clause: Automatismen treten nicht auf
        because: keine Automatismen auftreten
        if: keine Automatismen aufträten
        patient: Sie starren, kauen oder nesteln dabei nicht
  other_aura:
    name: fokale Aura
    definition: >-
      Zuerst treten ein Geruch, ein Geschmack, ein aufsteigendes Gefühl oder einseitiges Kribbeln oder Zucken auf.
    ask: nach vorausgehendem Geruch, Geschmack, aufsteigendem Gefühl oder einseitigem Kribbeln fragen
    states:
      present:
        noun: die fokale Aura
        clause: die Episoden beginnen mit einer fokalen Aura
        because: die Episoden mit einer fokalen Aura beginnen
        if: die Episoden mit einer fokalen Aura beginnen würden
        patient: Sie riechen, schmecken oder spüren vorher etwas Seltsames
      absent:
        noun: das Fehlen einer Aura
        clause: die Episoden beginnen ohne Aura
        because: die Episoden ohne Aura beginnen
        if: die Episoden ohne Aura beginnen würden
        patient: Sie riechen, schmecken oder spüren vorher nichts Seltsames
  known_epilepsy:
    name: bekannte Epilepsie
    definition: Eine Epilepsie wurde diagnostiziert.
    ask: nach einer bekannten Epilepsie fragen
    states:
      present:
        noun: die bekannte Epilepsie
        clause: eine Epilepsie ist bekannt
        because: eine Epilepsie bekannt ist
        if: eine Epilepsie bekannt wäre
        patient: bei Ihnen wurde eine Epilepsie festgestellt
      absent:
        noun: das Fehlen einer bekannten Epilepsie
        clause: eine Epilepsie ist nicht bekannt
        because: keine Epilepsie bekannt ist
        if: keine Epilepsie bekannt wäre
        patient: bei Ihnen ist keine Epilepsie bekannt
  first_episode:
    name: Erstereignis
    definition: Frühere Episoden gab es nicht.
    ask: nach früheren Episoden fragen
    states:
      present:
        noun: das erstmalige Auftreten
        clause: es handelt sich um ein Erstereignis
        because: es sich um ein Erstereignis handelt
        if: es sich um ein Erstereignis handeln würde
        patient: es ist Ihnen zum ersten Mal passiert
      absent:
        noun: das wiederholte Auftreten
        clause: es gab frühere Episoden
        because: es frühere Episoden gab
        if: es frühere Episoden gegeben hätte
        patient: es ist Ihnen schon früher passiert
  frequent_episodes:
    name: mindestens wöchentliche Episoden
    definition: Die Episoden treten wöchentlich oder öfter auf.
    ask: nach der Häufigkeit der Episoden fragen
    states:
      present:
        label: mindestens wöchentlich
        noun: das häufige Auftreten
        clause: die Episoden treten mindestens wöchentlich auf
        because: die Episoden mindestens wöchentlich auftreten
        if: die Episoden mindestens wöchentlich aufträten
        patient: die Episoden kommen jede Woche oder öfter
      absent:
        label: seltener
        noun: das seltene Auftreten
        clause: die Episoden treten seltener als wöchentlich auf
        because: die Episoden seltener als wöchentlich auftreten
        if: die Episoden seltener als wöchentlich aufträten
        patient: die Episoden kommen nicht jede Woche
  severe_headache:
    name: starker Kopfschmerz
    definition: Es besteht ein neuer starker oder zunehmender Kopfschmerz oder eine Nackensteife.
    ask: nach neuem starkem Kopfschmerz und Nackensteife fragen
    states:
      present:
        noun: der starke Kopfschmerz
        clause: es besteht starker Kopfschmerz
        because: starker Kopfschmerz besteht
        if: starker Kopfschmerz bestünde
        patient: Sie haben starke Kopfschmerzen oder einen steifen Nacken
      absent:
        noun: das Fehlen starker Kopfschmerzen
        clause: es besteht kein starker Kopfschmerz
        because: kein starker Kopfschmerz besteht
        if: kein starker Kopfschmerz bestünde
        patient: Sie haben keine starken Kopfschmerzen
  abdominal_or_back_pain:
    name: Bauch- oder Rückenschmerz
    definition: Es besteht ein neuer starker Bauch-, Flanken- oder Rückenschmerz.
    ask: nach neuen starken Bauch-, Flanken- oder Rückenschmerzen fragen
    states:
      present:
        noun: der Bauch- oder Rückenschmerz
        clause: es besteht starker Bauch- oder Rückenschmerz
        because: starker Bauch- oder Rückenschmerz besteht
        if: starker Bauch- oder Rückenschmerz bestünde
        patient: Sie haben starke Bauch- oder Rückenschmerzen
      absent:
        noun: das Fehlen von Bauchschmerz
        clause: es besteht kein Bauch- oder Rückenschmerz
        because: kein Bauch- oder Rückenschmerz besteht
        if: kein Bauch- oder Rückenschmerz bestünde
        patient: Sie haben keine starken Bauch- oder Rückenschmerzen
  bleeding:
    name: Blutung
    definition: Es bestehen Teerstuhl, blutiger Stuhl, Bluterbrechen, eine andere Blutung oder eine ausgeprägte Anämie.
    ask: nach Teerstuhl, Bluterbrechen oder anderen Blutungen fragen
    states:
      present:
        noun: die Blutung
        clause: es besteht eine Blutung oder ausgeprägte Anämie
        because: eine Blutung oder ausgeprägte Anämie besteht
        if: eine Blutung oder ausgeprägte Anämie bestünde
        patient: Sie haben Blut verloren
      absent:
        noun: das Fehlen von Blutungszeichen
        clause: es bestehen keine Blutungszeichen
        because: keine Blutungszeichen bestehen
        if: keine Blutungszeichen bestünden
        patient: Sie haben keine Anzeichen einer Blutung
  focal_neurological_sign:
    name: fokal-neurologisches Defizit
    definition: Es besteht eine neue Parese, Sprach- oder Sehstörung, ein Hirnnervenausfall oder eine Stauungspapille.
    ask: auf Paresen sowie Sprach- und Sehstörungen untersuchen
    states:
      present:
        noun: das fokal-neurologische Defizit
        clause: es besteht ein neues fokal-neurologisches Defizit
        because: ein neues fokal-neurologisches Defizit besteht
        if: ein neues fokal-neurologisches Defizit bestünde
        patient: Sie haben eine neue Lähmung, Sprach- oder Sehstörung
      absent:
        noun: das Fehlen fokaler Defizite
        clause: es besteht kein fokal-neurologisches Defizit
        because: kein fokal-neurologisches Defizit besteht
        if: kein fokal-neurologisches Defizit bestünde
        patient: Sie haben keine neue Lähmung, Sprach- oder Sehstörung
  not_recovered:
    name: unvollständige Erholung
    definition: Der gewohnte Zustand ist noch nicht wieder erreicht.
    ask: prüfen, ob der gewohnte Zustand wieder erreicht ist
    states:
      present:
        noun: die unvollständige Erholung
        clause: die Erholung ist unvollständig
        because: die Erholung unvollständig ist
        if: die Erholung unvollständig wäre
        patient: Sie haben sich noch nicht ganz erholt
      absent:
        noun: die vollständige Erholung
        clause: die Erholung ist vollständig
        because: die Erholung vollständig ist
        if: die Erholung vollständig wäre
        patient: Sie haben sich ganz erholt
  head_injury:
    name: Kopfverletzung
    definition: Der Kopf wurde bei der Episode verletzt.
    ask: auf eine Kopfverletzung untersuchen
    states:
      present:
        noun: die Kopfverletzung
        clause: der Kopf wurde verletzt
        because: der Kopf verletzt wurde
        if: der Kopf verletzt worden wäre
        patient: Sie haben sich am Kopf verletzt
      absent:
        noun: das Fehlen einer Kopfverletzung
        clause: der Kopf wurde nicht verletzt
        because: der Kopf nicht verletzt wurde
        if: der Kopf nicht verletzt worden wäre
        patient: Sie haben sich nicht am Kopf verletzt
  embolism_risk:
    name: Thromboserisiko
    definition: >-
      Bekannt sind eine kürzliche Operation oder Immobilisation, eine Beinschwellung oder eine frühere Thrombose.
    ask: nach Operationen, Immobilisation, Beinschwellung und früheren Thrombosen fragen
    states:
      present:
        noun: das Thromboserisiko
        clause: es besteht ein Thromboserisiko
        because: ein Thromboserisiko besteht
        if: ein Thromboserisiko bestünde
        patient: Sie haben ein erhöhtes Risiko für Blutgerinnsel
      absent:
        noun: das Fehlen eines Thromboserisikos
        clause: es besteht kein erhöhtes Thromboserisiko
        because: kein erhöhtes Thromboserisiko besteht
        if: kein erhöhtes Thromboserisiko bestünde
        patient: Sie haben kein erhöhtes Risiko für Blutgerinnsel
  known_cancer:
    name: Krebserkrankung
    definition: Eine Krebserkrankung besteht oder bestand.
    ask: nach Krebserkrankungen fragen
    states:
      present:
        noun: die bekannte Krebserkrankung
        clause: eine Krebserkrankung ist bekannt
        because: eine Krebserkrankung bekannt ist
        if: eine Krebserkrankung bekannt wäre
        patient: Sie haben oder hatten Krebs
      absent:
        noun: das Fehlen einer Krebserkrankung
        clause: eine Krebserkrankung ist nicht bekannt
        because: keine Krebserkrankung bekannt ist
        if: keine Krebserkrankung bekannt wäre
        patient: Sie hatten keinen Krebs
  pregnancy:
    name: mögliche Schwangerschaft
    definition: Eine Schwangerschaft besteht oder ist möglich.
    ask: nach einer möglichen Schwangerschaft fragen
    states:
      present:
        noun: die mögliche Schwangerschaft
        clause: eine Schwangerschaft besteht oder ist möglich
        because: eine Schwangerschaft besteht oder möglich ist
        if: eine Schwangerschaft bestünde
        patient: Sie sind möglicherweise schwanger
      absent:
        noun: das Fehlen einer Schwangerschaft
        clause: es besteht keine Schwangerschaft
        because: keine Schwangerschaft besteht
        if: keine Schwangerschaft bestünde
        patient: Sie sind nicht schwanger
  glucose_lowering_drug:
    name: Insulin oder Sulfonylharnstoff
    definition: Die Person wird mit Insulin oder einem Sulfonylharnstoff behandelt.
    ask: nach Insulin und Sulfonylharnstoffen fragen
    states:
      present:
        noun: die blutzuckersenkende Medikation
        clause: Insulin oder ein Sulfonylharnstoff wird angewendet
        because: Insulin oder ein Sulfonylharnstoff angewendet wird
        if: Insulin oder ein Sulfonylharnstoff angewendet würde
        patient: Sie nehmen ein blutzuckersenkendes Medikament
      absent:
        noun: das Fehlen blutzuckersenkender Medikamente
        clause: weder Insulin noch ein Sulfonylharnstoff wird angewendet
        because: weder Insulin noch ein Sulfonylharnstoff angewendet wird
        if: weder Insulin noch ein Sulfonylharnstoff angewendet würde
        patient: Sie nehmen kein blutzuckersenkendes Medikament
  intoxication_or_withdrawal:
    name: Intoxikation oder Entzug
    definition: Es besteht Verdacht auf Intoxikation, Überdosis oder Entzug.
    ask: nach Alkohol, Drogen, Überdosierung und Entzug fragen
    states:
      present:
        noun: der Intoxikations- oder Entzugsverdacht
        clause: es besteht Verdacht auf Intoxikation oder Entzug
        because: Verdacht auf Intoxikation oder Entzug besteht
        if: Verdacht auf Intoxikation oder Entzug bestünde
        patient: Alkohol, Drogen, Medikamente oder ein Entzug können eine Rolle spielen
      absent:
        noun: der fehlende Intoxikationsverdacht
        clause: es besteht kein Verdacht auf Intoxikation oder Entzug
        because: kein Verdacht auf Intoxikation oder Entzug besteht
        if: kein Verdacht auf Intoxikation oder Entzug bestünde
        patient: Alkohol und Drogen scheinen keine Rolle zu spielen
  troponin_raised:
    name: erhöhtes Troponin
    definition: Das Troponin liegt über der 99. Perzentile des Tests.
    ask: das Troponin bestimmen
    states:
      present:
        label: erhöht
        noun: das erhöhte Troponin
        clause: das Troponin ist erhöht
        because: das Troponin erhöht ist
        if: das Troponin erhöht wäre
        patient: ein Blutwert zeigt eine Belastung Ihres Herzens
      absent:
        label: normal
        noun: das normale Troponin
        clause: das Troponin ist normal
        because: das Troponin normal ist
        if: das Troponin normal wäre
        patient: Ihr Blutwert für das Herz ist normal
  ecg_conduction_block:
    name: Leitungsstörung
    definition: >-
      Das EKG zeigt einen AV-Block Typ Mobitz II oder III. Grades, eine Pause über 3 Sekunden oder einen Schenkelblock.
    ask: das EKG auf AV-Block, Pausen und Schenkelblock prüfen
    states:
      present:
        noun: die Leitungsstörung im EKG
        clause: das EKG zeigt eine Leitungsstörung
        because: das EKG eine Leitungsstörung zeigt
        if: das EKG eine Leitungsstörung zeigen würde
        patient: Ihr EKG zeigt eine gestörte Reizleitung im Herzen
      absent:
        noun: das Fehlen einer Leitungsstörung
        clause: das EKG zeigt keine Leitungsstörung
        because: das EKG keine Leitungsstörung zeigt
        if: das EKG keine Leitungsstörung zeigen würde
        patient: Ihr EKG zeigt keine gestörte Reizleitung
  ecg_arrhythmia:
    name: Tachyarrhythmie
    definition: Das EKG zeigt Vorhofflimmern, Vorhofflattern oder eine supraventrikuläre oder ventrikuläre Tachykardie.
    ask: das EKG auf Vorhofflimmern, Vorhofflattern und andere Tachyarrhythmien prüfen
    states:
      present:
        noun: die Tachyarrhythmie im EKG
        clause: das EKG zeigt eine Tachyarrhythmie
        because: das EKG eine Tachyarrhythmie zeigt
        if: das EKG eine Tachyarrhythmie zeigen würde
        patient: Ihr EKG zeigt eine Herzrhythmusstörung
      absent:
        noun: das Fehlen einer Tachyarrhythmie
        clause: das EKG zeigt keine Tachyarrhythmie
        because: das EKG keine Tachyarrhythmie zeigt
        if: das EKG keine Tachyarrhythmie zeigen würde
        patient: Ihr EKG zeigt keine schnelle Herzrhythmusstörung
  ecg_ischaemia:
    name: Ischämiezeichen
    definition: Das EKG zeigt ST-Streckenveränderungen, pathologische Q-Zacken oder neue T-Negativierungen.
    ask: das EKG auf ST-Veränderungen, Q-Zacken und T-Negativierungen prüfen
    states:
      present:
        noun: die Ischämiezeichen im EKG
        plural: true
        clause: das EKG zeigt Ischämiezeichen
        because: das EKG Ischämiezeichen zeigt
        if: das EKG Ischämiezeichen zeigen würde
        patient: Ihr EKG deutet auf eine Durchblutungsstörung des Herzens
      absent:
        noun: das Fehlen von Ischämiezeichen
        clause: das EKG zeigt keine Ischämiezeichen
        because: das EKG keine Ischämiezeichen zeigt
        if: das EKG keine Ischämiezeichen zeigen würde
        patient: Ihr EKG deutet nicht auf eine Durchblutungsstörung
  ecg_inherited_pattern:
    name: arrhythmogenes EKG-Muster
    definition: >-
      Das EKG zeigt eine lange oder kurze QT-Zeit, ein Brugada-Muster, Präexzitation, Epsilon-Wellen oder eine
      ausgeprägte Hypertrophie.
    ask: das EKG auf lange QT-Zeit, Brugada-Muster, Präexzitation und Hypertrophie prüfen
    states:
      present:
        noun: das arrhythmogene EKG-Muster
        clause: das EKG zeigt ein arrhythmogenes Muster
        because: das EKG ein arrhythmogenes Muster zeigt
        if: das EKG ein arrhythmogenes Muster zeigen würde
        patient: Ihr EKG zeigt ein Risiko für gefährliche Rhythmusstörungen
      absent:
        noun: das Fehlen arrhythmogener EKG-Muster
        clause: das EKG zeigt kein arrhythmogenes Muster
        because: das EKG kein arrhythmogenes Muster zeigt
        if: das EKG kein arrhythmogenes Muster zeigen würde
        patient: Ihr EKG zeigt keine erbliche Rhythmusstörung
  systolic_bp:
    name: systolischer Blutdruck
    definition: Der systolische Blutdruck in mmHg, im Liegen oder Sitzen, bei der Untersuchung.
    ask: den Blutdruck messen
    number:
      noun: der systolische Blutdruck von {value}
      clause: der systolische Blutdruck beträgt {value}
      because: der systolische Blutdruck {value} beträgt
      if: der systolische Blutdruck {value} betrüge
      patient: Ihr oberer Blutdruckwert beträgt {value}
    states:
      under_90:
        label: unter 90 mmHg
        noun: der systolische Blutdruck unter 90 mmHg
        clause: der systolische Blutdruck liegt unter 90 mmHg
        because: der systolische Blutdruck unter 90 mmHg liegt
        if: der systolische Blutdruck unter 90 mmHg läge
        patient: Ihr Blutdruck ist sehr niedrig
      90_to_180:
        label: zwischen 90 und 180 mmHg
        noun: der systolische Blutdruck zwischen 90 und 180 mmHg
        clause: der systolische Blutdruck liegt zwischen 90 und 180 mmHg
        because: der systolische Blutdruck zwischen 90 und 180 mmHg liegt
        if: der systolische Blutdruck zwischen 90 und 180 mmHg läge
        patient: Ihr Blutdruck ist weder sehr niedrig noch sehr hoch
      over_180:
        label: über 180 mmHg
        noun: der systolische Blutdruck über 180 mmHg
        clause: der systolische Blutdruck liegt über 180 mmHg
        because: der systolische Blutdruck über 180 mmHg liegt
        if: der systolische Blutdruck über 180 mmHg läge
        patient: Ihr Blutdruck ist sehr hoch
  heart_rate:
    name: Herzfrequenz
    definition: Schläge pro Minute, bei der Untersuchung.
    ask: den Puls messen
    number:
      noun: der Puls von {value}
      clause: der Puls beträgt {value}
      because: der Puls {value} beträgt
      if: der Puls {value} betrüge
      patient: Ihr Puls beträgt {value}
    states:
      under_40:
        label: unter 40/min
        noun: der Puls unter 40/min
        clause: der Puls liegt unter 40/min
        because: der Puls unter 40/min liegt
        if: der Puls unter 40/min läge
        patient: Ihr Puls ist sehr langsam
      40_to_49:
        label: zwischen 40 und 49/min
        noun: der Puls zwischen 40 und 49/min
        clause: der Puls liegt zwischen 40 und 49/min
        because: der Puls zwischen 40 und 49/min liegt
        if: der Puls zwischen 40 und 49/min läge
        patient: Ihr Puls ist langsam
      50_to_100:
        label: zwischen 50 und 100/min
        noun: der Puls zwischen 50 und 100/min
        clause: der Puls liegt zwischen 50 und 100/min
        because: der Puls zwischen 50 und 100/min liegt
        if: der Puls zwischen 50 und 100/min läge
        patient: Ihr Puls ist normal
      101_to_149:
        label: über 100/min
        noun: der Puls über 100/min
        clause: der Puls liegt über 100/min
        because: der Puls über 100/min liegt
        if: der Puls über 100/min läge
        patient: Ihr Puls ist schnell
      150_or_over:
        label: bei mindestens 150/min
        noun: der Puls bei mindestens 150/min
        clause: der Puls liegt bei mindestens 150/min
        because: der Puls bei mindestens 150/min liegt
        if: der Puls bei mindestens 150/min läge
        patient: Ihr Puls ist sehr schnell
  oxygen_saturation:
    name: Sauerstoffsättigung
    definition: Die Sauerstoffsättigung in Prozent, bei der Untersuchung.
    ask: die Sauerstoffsättigung messen
    number:
      noun: die Sauerstoffsättigung von {value}
      clause: die Sauerstoffsättigung beträgt {value}
      because: die Sauerstoffsättigung {value} beträgt
      if: die Sauerstoffsättigung {value} betrüge
      patient: Ihr Sauerstoffwert beträgt {value}
    states:
      under_92:
        label: unter 92 %
        noun: die Sauerstoffsättigung unter 92 %
        clause: die Sauerstoffsättigung liegt unter 92 %
        because: die Sauerstoffsättigung unter 92 % liegt
        if: die Sauerstoffsättigung unter 92 % läge
        patient: Ihr Sauerstoffwert ist zu niedrig
      92_or_over:
        label: bei mindestens 92 %
        noun: die Sauerstoffsättigung bei mindestens 92 %
        clause: die Sauerstoffsättigung liegt bei mindestens 92 %
        because: die Sauerstoffsättigung bei mindestens 92 % liegt
        if: die Sauerstoffsättigung bei mindestens 92 % läge
        patient: Ihr Sauerstoffwert ist nicht stark erniedrigt
  qtc:
    name: QTc-Zeit
    definition: Die frequenzkorrigierte QT-Zeit in ms.
    ask: die QTc-Zeit messen
    number:
      noun: die QTc-Zeit von {value}
      clause: die QTc-Zeit beträgt {value}
      because: die QTc-Zeit {value} beträgt
      if: die QTc-Zeit {value} betrüge
      patient: Ihr Herz braucht zwischen den Schlägen {value} zur Erholung
    states:
      up_to_460:
        label: bei höchstens 460 ms
        noun: die QTc-Zeit bei höchstens 460 ms
        clause: die QTc-Zeit liegt bei höchstens 460 ms
        because: die QTc-Zeit bei höchstens 460 ms liegt
        if: die QTc-Zeit bei höchstens 460 ms läge
        patient: Ihr Herz braucht zwischen den Schlägen nicht zu lange zur Erholung
      461_to_499:
        label: über 460 ms
        noun: die QTc-Zeit über 460 ms
        clause: die QTc-Zeit liegt über 460 ms
        because: die QTc-Zeit über 460 ms liegt
        if: die QTc-Zeit über 460 ms läge
        patient: Ihr Herz braucht zwischen den Schlägen zu lange zur Erholung
      500_or_over:
        label: bei mindestens 500 ms
        noun: die QTc-Zeit bei mindestens 500 ms
        clause: die QTc-Zeit liegt bei mindestens 500 ms
        because: die QTc-Zeit bei mindestens 500 ms liegt
        if: die QTc-Zeit bei mindestens 500 ms läge
        patient: Ihr Herz braucht zwischen den Schlägen viel zu lange zur Erholung
  temperature:
    name: Temperatur
    definition: Die Körpertemperatur in °C.
    ask: die Temperatur messen
    number:
      noun: die Temperatur ({value})
      clause: die Temperatur beträgt {value}
      because: die Temperatur {value} beträgt
      if: die Temperatur {value} betrüge
      patient: Ihre Temperatur beträgt {value}
  glucose:
    name: Blutzucker
    definition: Der Blutzucker in mmol/l. Ein Wert in mg/dl ist mit seiner Einheit anzugeben.
    ask: den Blutzucker messen
    number:
      noun: der Blutzucker ({value})
      clause: der Blutzucker beträgt {value}
      because: der Blutzucker {value} beträgt
      if: der Blutzucker {value} betrüge
      patient: Ihr Blutzucker beträgt {value}
  qrs_duration:
    name: QRS-Dauer
    definition: Die Breite des QRS-Komplexes in ms.
    ask: die QRS-Dauer messen
    number:
      noun: die QRS-Dauer ({value})
      clause: die QRS-Dauer beträgt {value}
      because: die QRS-Dauer {value} beträgt
      if: die QRS-Dauer {value} betrüge
      patient: die Erregung breitet sich in {value} über Ihr Herz aus
  qrs_axis:
    name: QRS-Achse
    definition: Die QRS-Achse in der Frontalebene in Grad, von -180 bis 180.
    ask: die QRS-Achse bestimmen
    number:
      noun: die QRS-Achse ({value})
      clause: die QRS-Achse beträgt {value}
      because: die QRS-Achse {value} beträgt
      if: die QRS-Achse {value} betrüge
      patient: die elektrische Achse Ihres Herzens liegt bei {value}
