format: 1
id: auscultation
mode: multilabel
input: audio
family: auscultation
figure: auscultation
model: {kind: hsdreport}
explainers:
  auscultation_doubt:
    at_chance: []
    often_missed: [MS]
    adults_only: [AS, AR, MR, MS]
    base_and_apex: [AS, AR, MR, MS]
    requires: {AS: murmur, AR: murmur, MR: murmur, MS: murmur, holosystolic: murmur, early_systolic: murmur, plateau: murmur,
      diamond: murmur, decrescendo: murmur, grade_1: murmur, grade_2: murmur, grade_3: murmur, low_pitch: murmur, medium_pitch: murmur,
      high_pitch: murmur, harsh: murmur, blowing: murmur}
    exclusive:
    - [holosystolic, early_systolic]
    - [plateau, diamond, decrescendo]
    - [grade_1, grade_2, grade_3]
    - [low_pitch, medium_pitch, high_pitch]
    - [harsh, blowing]
  auscultation_occlusion: {}
hypotheses:
- {id: murmur, reject_at: 0.2}
- {id: AS, reject_at: 0.2}
- {id: AR, reject_at: 0.2}
- {id: MR, reject_at: 0.2}
- {id: MS, reject_at: 0.2}
- {id: holosystolic}
- {id: early_systolic}
- {id: plateau}
- {id: diamond}
- {id: decrescendo}
- {id: grade_1}
- {id: grade_2}
- {id: grade_3}
- {id: low_pitch}
- {id: medium_pitch}
- {id: high_pitch}
- {id: harsh}
- {id: blowing}
findings:
- id: age
  states: []
  mutable: false
  unit: years
  limits: [0.0, 120.0]
card:
  intended_use: {en: Research and teaching on heart sounds from one to five sites. It is not a medical device., de: Forschung
      und Lehre anhand von Herztönen an einer bis fünf Auskultationsstellen. Es ist kein Medizinprodukt.}
  limits:
  - {en: 'These are not the paper''s congenital labels, whose data are private. Septal defects and a patent duct are not assessed.',
    de: 'Dies sind nicht die angeborenen Herzfehler der Originalarbeit, deren Daten nicht öffentlich sind. Septumdefekte und
      ein offener Ductus werden nicht beurteilt.'}
  - {en: 'The murmur and its description were learned from children, half of whom had one, and the valve diseases from adults,
      most of whom had one. In screening, all are far rarer.', de: 'Das Herzgeräusch und seine Beschreibung wurden an Kindern
      gelernt, von denen die Hälfte eines hatte, die Klappenfehler an überwiegend erkrankten Erwachsenen. Beim Screening ist
      beides weit seltener.'}
  - {en: 'Children whose murmur the clinician could not judge were left out, so poor recordings were hardly tested.', de: 'Kinder,
      deren Herzgeräusch ärztlich nicht beurteilbar war, wurden ausgelassen; schlechte Aufnahmen sind daher kaum geprüft.'}
  - {en: 'The valve diseases were learned and tested with one kind of stethoscope, and are often wrong on other recordings.
      Diastolic murmurs are often missed.', de: Die Klappenfehler wurden mit einer Art von Stethoskop gelernt und geprüft
      und sind bei anderen Aufnahmen oft falsch. Diastolische Geräusche werden oft übersehen.}
  - {en: 'No training recording was made at Erb''s point, so one from there counts as of unknown site.', de: Keine Trainingsaufnahme
      stammt vom Erb-Punkt; eine Aufnahme von dort gilt als ohne Ortsangabe.}
  - {en: A label that did not beat chance on held-out patients is never asserted., de: 'Ein Befund, der bei zurückgehaltenen
      Personen nicht besser als der Zufall erkannt wurde, wird nie festgestellt.'}
  - {en: 'The probabilities assume the mix of patients in training, and all of a patient''s sites.', de: Die Wahrscheinlichkeiten
      setzen die Häufigkeiten im Training und alle Auskultationsstellen einer Person voraus.}
  - {en: 'Simulated sounds taught it what is no heart sound, and added to the examples of a murmur.', de: 'An simulierten
      Klängen hat es gelernt, was kein Herzton ist; sie ergänzten auch die Beispiele für Herzgeräusche.'}
  - {en: The shipped descriptions of the labels are model-written., de: Die mitgelieferten Beschreibungen der Befunde wurden
      von einem Modell geschrieben.}
  credit: ['Method: Zhao, Wang, Zhao et al., HSDreport.', 'Its rhythm encoder learned from Oliveira et al., CirCor DigiScope,
      PhysioNet; ODC-By.', 'Oliveira et al., CirCor DigiScope, PhysioNet; ODC-By.', 'BUET Multi-disease Heart Sound set, arXiv
      2409.00724; no licence stated, citation requested.', 'Pretrained encoders: microsoft/resnet-50 and sentence-transformers/all-MiniLM-L6-v2.']
  evaluated_on: 360
  measured:
    en: In tests, the model detected 92% of murmurs, and 21% to 79% of each valve disease.
    de: In Tests erkannte das Modell 92 % der Herzgeräusche und je nach Klappenfehler 21 % bis 79 %.
  metrics:
    auroc:
      murmur: [0.969, 0.949, 0.986]
      valve_diseases: [0.823, 0.764, 0.873]
    labels:
      murmur:
        cases: 144
        of: 289
        auroc: [0.969, 0.949, 0.986]
        precision: [0.936, 0.893, 0.973]
        recall: [0.917, 0.87, 0.961]
        f1: [0.926, 0.893, 0.956]
        beats_chance: true
      AS:
        cases: 24
        of: 71
        auroc: [0.923, 0.834, 0.989]
        precision: [0.905, 0.762, 1.0]
        recall: [0.792, 0.6, 0.944]
        f1: [0.844, 0.7, 0.943]
        beats_chance: true
      AR:
        cases: 29
        of: 71
        auroc: [0.819, 0.714, 0.906]
        precision: [0.75, 0.56, 0.913]
        recall: [0.621, 0.438, 0.8]
        f1: [0.679, 0.512, 0.807]
        beats_chance: true
      MR:
        cases: 25
        of: 71
        auroc: [0.877, 0.783, 0.951]
        precision: [0.708, 0.52, 0.88]
        recall: [0.68, 0.481, 0.87]
        f1: [0.694, 0.522, 0.826]
        beats_chance: true
      MS:
        cases: 24
        of: 71
        auroc: [0.673, 0.534, 0.789]
        precision: [0.357, 0.111, 0.625]
        recall: [0.208, 0.048, 0.375]
        f1: [0.263, 0.062, 0.439]
        beats_chance: true
      holosystolic:
        cases: 82
        of: 289
        auroc: [0.713, 0.623, 0.793]
        precision: [0.68, 0.569, 0.786]
        recall: [0.622, 0.512, 0.729]
        f1: [0.65, 0.553, 0.733]
        beats_chance: true
      early_systolic:
        cases: 47
        of: 289
        auroc: [0.821, 0.753, 0.882]
        precision: [0.615, 0.457, 0.775]
        recall: [0.511, 0.372, 0.659]
        f1: [0.558, 0.422, 0.679]
        beats_chance: true
      plateau:
        cases: 87
        of: 289
        auroc: [0.726, 0.638, 0.806]
        precision: [0.609, 0.511, 0.713]
        recall: [0.609, 0.511, 0.712]
        f1: [0.609, 0.522, 0.69]
        beats_chance: true
      diamond:
        cases: 27
        of: 289
        auroc: [0.849, 0.765, 0.92]
        precision: [0.5, 0.267, 0.733]
        recall: [0.333, 0.16, 0.522]
        f1: [0.4, 0.205, 0.571]
        beats_chance: true
      decrescendo:
        cases: 27
        of: 289
        auroc: [0.702, 0.59, 0.805]
        precision: []
        recall: [0.0, 0.0, 0.0]
        f1: [0.0, 0.0, 0.0]
        beats_chance: true
      grade_1:
        cases: 80
        of: 289
        auroc: [0.81, 0.732, 0.877]
        precision: [0.658, 0.554, 0.762]
        recall: [0.625, 0.518, 0.731]
        f1: [0.641, 0.553, 0.725]
        beats_chance: true
      grade_2:
        cases: 24
        of: 289
        auroc: [0.657, 0.561, 0.749]
        precision: []
        recall: [0.0, 0.0, 0.0]
        f1: [0.0, 0.0, 0.0]
        beats_chance: true
      grade_3:
        cases: 39
        of: 289
        auroc: [0.926, 0.883, 0.962]
        precision: [0.73, 0.575, 0.865]
        recall: [0.692, 0.541, 0.833]
        f1: [0.711, 0.581, 0.818]
        beats_chance: true
      low_pitch:
        cases: 64
        of: 289
        auroc: [0.915, 0.866, 0.958]
        precision: [0.695, 0.574, 0.807]
        recall: [0.641, 0.519, 0.759]
        f1: [0.667, 0.562, 0.756]
        beats_chance: true
      medium_pitch:
        cases: 44
        of: 289
        auroc: [0.706, 0.614, 0.79]
        precision: [0.333, 0.083, 0.625]
        recall: [0.091, 0.021, 0.188]
        f1: [0.143, 0.035, 0.281]
        beats_chance: true
      high_pitch:
        cases: 35
        of: 289
        auroc: [0.921, 0.873, 0.959]
        precision: [0.703, 0.553, 0.846]
        recall: [0.743, 0.593, 0.875]
        f1: [0.722, 0.59, 0.833]
        beats_chance: true
      harsh:
        cases: 77
        of: 289
        auroc: [0.705, 0.614, 0.785]
        precision: [0.71, 0.6, 0.811]
        recall: [0.636, 0.53, 0.74]
        f1: [0.671, 0.579, 0.752]
        beats_chance: true
      blowing:
        cases: 63
        of: 289
        auroc: [0.748, 0.667, 0.824]
        precision: [0.628, 0.486, 0.773]
        recall: [0.429, 0.308, 0.55]
        f1: [0.509, 0.382, 0.615]
        beats_chance: true
    recordings_taken_for_no_heart_sound: {count: 1, of: 1267}
    recipe: {audio_encoder: microsoft/resnet-50, stages: 2, text_encoder: sentence-transformers/all-MiniLM-L6-v2, fine_tune: false,
      views: 12, epochs: 30, learning_rate: 0.002, seed: 0}
    across_sets:
      murmur_auroc_for_disease_in_adults: [0.955, 0.899, 0.995]
      murmur_auroc_for_set_among_healthy: [0.636, 0.514, 0.753]
      valve_auroc_among_diseased_adults: [0.775, 0.708, 0.837]
      accepted_if_taken_for_adults:
        healthy_adults: {of: 14, murmur: 1, valve_disease: 0}
        diseased_adults: {of: 57, murmur: 49, valve_disease: 41}
        children_without_murmur: {of: 145, murmur: 9, valve_disease: 0}
        children_with_murmur: {of: 144, murmur: 131, valve_disease: 48}
