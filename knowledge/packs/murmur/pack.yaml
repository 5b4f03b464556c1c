format: 1
id: murmur
input: audio
family: murmur
figure: murmur
model: {kind: diagramnet, show_rows: true}
thresholds: {lead: 0.8}
hypotheses:
- {id: N}
- {id: AS}
- {id: MR}
- {id: MVP}
- {id: MS}
findings:
- id: age
  states: []
  mutable: false
  unit: years
  limits: [0.0, 120.0]
card:
  intended_use: {en: Research and teaching on one recording of an adult's heart sounds. Not a medical device., de: Forschung
      und Lehre anhand einer Herztonaufnahme eines Erwachsenen. Kein Medizinprodukt.}
  limits:
  - {en: 'Knows four valve diseases, one at a time. Any other murmur, an innocent one included, may be taken for one of them.',
    de: 'Kennt vier Klappenfehler, jeweils einzeln. Jedes andere Geräusch, auch ein harmloses, kann dafür gehalten werden.'}
  - {en: The accuracy is that on clean teaching recordings. On bedside recordings it is much lower., de: Die Treffsicherheit
      gilt für saubere Lehraufnahmen. Bei Aufnahmen am Krankenbett ist sie deutlich geringer.}
  - {en: Finding no murmur does not exclude heart disease., de: Ein fehlendes Herzgeräusch schließt eine Herzerkrankung nicht
      aus.}
  - {en: 'The murmur marks used in training are simulated, derived from timing labels, or model-labelled.', de: 'Die Geräuschmarkierungen
      im Training sind simuliert, aus Zeitangaben abgeleitet oder von einem Modell gesetzt.'}
  credit: ['Method: Lim et al., Diagrammatization (DiagramNet).', 'Yaseen, Son and Kwon 2018, heart-sound clips; no licence
      stated, citation requested.', 'Oliveira et al., CirCor DigiScope, PhysioNet; ODC-By.', 'BUET Multi-disease Heart Sound
      set, arXiv 2409.00724; no licence stated, citation requested.']
  accuracy: 0.895
  evaluated_on: 1000
  measured: {en: 'In tests, the top answer was right for 90% of teaching clips from 59 unseen sources, and for 62% of 26 patients
      at the bedside.', de: In Tests stimmte die erste Antwort bei 90 % der Lehraufnahmen aus 59 unbekannten Quellen und bei
      62 % von 26 Personen am Krankenbett.}
  metrics:
    by_source:
      clips: 1000
      sources: 59
      initial: {clips_right: 0.888, mean_over_sources: 0.8348}
      shape_and_phase: {clips_right: 0.759, mean_over_sources: 0.673}
      combined: {clips_right: 0.895, mean_over_sources: 0.8445}
      clips_right_by_fold: [0.9653, 0.8926, 0.9099, 0.768]
      accepted: 0.769
      wrong_among_accepted: 0.0663
      wrong_among_accepted_over_sources: 0.1452
      diseased_clips_cleared: 0.0425
      calibration_error: 0.0435
      per_class:
        N: {sensitivity: 1.0, specificity: 0.955}
        AS: {sensitivity: 0.865, specificity: 0.9825}
        MR: {sensitivity: 0.9, specificity: 0.9563}
        MVP: {sensitivity: 0.89, specificity: 0.9875}
        MS: {sensitivity: 0.82, specificity: 0.9875}
    circor:
      recordings: 376
      s1_s2_f1: 0.961
      dice_murmur_recordings: 0.7195
      dice_with_murmur_free_recordings: 0.7092
      dice_given_timing_labels: 0.8462
      murmur_free_children: {count: 44, called_diseased: 0.0, cleared: 0.4773}
      murmur_free_recordings: {count: 142, called_diseased: 0.0, cleared: 0.7746}
      children_with_murmur: {count: 51, called_diseased: 0.0196, cleared: 0.0}
      recordings_with_murmur: {count: 169, called_diseased: 0.0059, cleared: 0.0414}
    bmdhs:
      patients_of_known_classes: 26
      top_right: 0.6154
      verdicts:
        AR: {undecided: 5}
        AS: {AS: 3, undecided: 2}
        MR: {AS: 1, MR: 1, undecided: 5}
        MS: {MS: 1, N: 2, undecided: 4}
        N: {N: 6, undecided: 1}
    paper_protocol:
      windows: 7374
      initial: 0.9893
      shape_and_phase: 0.7581
      combined: 0.989
      base_cnn: 0.9879
      spectrogram_cnn: 0.983
      per_class:
        N: {sensitivity: 1.0, specificity: 0.9993}
        AS: {sensitivity: 0.9718, specificity: 0.997}
        MR: {sensitivity: 0.9915, specificity: 0.9923}
        MVP: {sensitivity: 0.9875, specificity: 1.0}
        MS: {sensitivity: 0.9993, specificity: 0.9978}
    seed: 0
