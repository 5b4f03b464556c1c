format: 1
id: dermatology
model: {kind: bayes, file: network.yaml}
label_column: Classification
hypotheses:
- id: chronic_dermatitis
  aliases: ['5']
- id: lichen_planus
  aliases: ['3']
- id: pityriasis_rosea
  aliases: ['4']
- id: pityriasis_rubra_pilaris
  aliases: ['6']
- id: psoriasis
  aliases: ['1']
- id: seborrheic_dermatitis
  aliases: ['2']
findings:
- id: erythema
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: scaling
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: definite_borders
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: itching
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: koebner_phenomenon
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: polygonal_papules
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlen, absent]
    '1': [wenige, few]
    '2': [mehrere, several]
    '3': [zahlreiche, many]
- id: follicular_papules
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlen, absent]
    '1': [wenige, few]
    '2': [mehrere, several]
    '3': [zahlreiche, many]
- id: oral_mucosal_involvement
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: knee_and_elbow_involvement
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: scalp_involvement
  states: ['0', '1', '2', '3']
  group: clinical
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: family_history
  states: ['0', '1']
  mutable: false
  group: history
  state_aliases:
    '0': [negativ, absent]
    '1': [positiv, present]
- id: melanin_incontinence
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: eosinophils_in_the_infiltrate
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: PNL_infiltrate
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: fibrosis_of_the_papillary_dermis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: exocytosis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: acanthosis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: hyperkeratosis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: parakeratosis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: clubbing_of_the_rete_ridges
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: elongation_of_the_rete_ridges
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: thinning_of_the_suprapapillary_epidermis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: spongiform_pustule
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlen, absent]
    '1': [wenige, few]
    '2': [mehrere, several]
    '3': [zahlreiche, many]
- id: munro_microabscess
  states: ['0', '1', '2', '3']
  group: histology
  aliases: [munro_microabcess]
  state_aliases:
    '0': [fehlen, absent]
    '1': [wenige, few]
    '2': [mehrere, several]
    '3': [zahlreiche, many]
- id: focal_hypergranulosis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: disappearance_of_the_granular_layer
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: vacuolisation_and_damage_of_basal_layer
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: spongiosis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: saw_tooth_appearance_of_retes
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: follicular_horn_plug
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlen, absent]
    '1': [wenige, mild]
    '2': [mehrere, moderate]
    '3': [zahlreiche, marked]
- id: perifollicular_parakeratosis
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: inflammatory_mononuclear_infiltrate
  states: ['0', '1', '2', '3']
  group: histology
  aliases: [inflammatory_monoluclear_inflitrate]
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: band_like_infiltrate
  states: ['0', '1', '2', '3']
  group: histology
  state_aliases:
    '0': [fehlt, absent]
    '1': [leicht, mild]
    '2': [mäßig, moderate]
    '3': [stark, marked]
- id: age
  states: [under 25, 25 to 39, 40 to 49, 50 or more]
  mutable: false
  group: history
  state_aliases:
    under 25: [unter 25, under 25]
    25 to 39: [25 bis 39, 25 to 39]
    40 to 49: [40 bis 49, 40 to 49]
    50 or more: [mindestens 50, 50 or over]
  cuts: [25.0, 40.0, 50.0]
  unit: years
  limits: [0.0, 120.0]
  range: [0.0, 75.0]
card:
  intended_use: {en: 'Research and teaching. It tells six red and scaly skin diseases apart, from the examination and a biopsy.
      Findings are graded from 0 (absent) to 3 (the most); the family history is 0 or 1.', de: Forschung und Lehre. Es unterscheidet
      sechs erythematosquamöse Dermatosen anhand von Untersuchung und Biopsie. Befunde sind von 0 (fehlt) bis 3 (am stärksten)
      abgestuft; die Familienanamnese ist 0 oder 1.}
  limits:
  - {en: 'Learned from 366 patients of one clinic and cross-validated on them. It is not clinically validated, and is no medical
      device.', de: Aus 366 Fällen einer Klinik gelernt und an ihnen kreuzvalidiert. Es ist nicht klinisch validiert und kein
      Medizinprodukt.}
  - {en: 'It assumes that one of the six applies. Others, such as tinea or a lymphoma, are not considered.', de: 'Es nimmt
      an, dass eine der sechs zutrifft. Andere, etwa Tinea oder kutane Lymphome, bleiben außer Acht.'}
  - {en: 'Its accuracy was measured with the biopsy known. Without it, the model is less often right.', de: Die Trefferquote
      gilt bei bekannter Biopsie. Ohne sie liegt das Modell seltener richtig.}
  credit: ['Dermatology data set: Nilsel Ilter (Gazi University) and H. Altay Guvenir (Bilkent University), 1998, from the
      UCI Machine Learning Repository; its terms were not checked. The pack holds frequencies, and no patient''s row.', The
      phrases and definitions are model-written.]
  accuracy: 0.9781
  evaluated_on: 366
  partial_accuracies:
  - {known_count: 34.0, accuracy: 0.9781}
  - {retained: 0.75, known_count: 25.4, accuracy: 0.9617}
  - {retained: 0.5, known_count: 17.0, accuracy: 0.9317}
  - {retained: 0.25, known_count: 8.5, accuracy: 0.8087}
  - {without: histology, known_count: 12.0, accuracy: 0.8825}
  - {without: histology, retained: 0.75, known_count: 8.9, accuracy: 0.8169}
  - {without: histology, retained: 0.5, known_count: 5.8, accuracy: 0.6776}
  - {without: histology, retained: 0.25, known_count: 2.8, accuracy: 0.5109}
  metrics:
    method: 10-fold stratified cross-validation, seed 0
    cases: 366
    accuracy: 0.9781
    accuracy_interval: [0.9575, 0.9889]
    log_loss: 0.04
    brier: 0.0256
    calibration_error: 0.0116
    calibration:
    - {from: 0.5, to: 0.6, cases: 5, stated: 0.5704, observed: 0.4}
    - {from: 0.6, to: 0.7, cases: 3, stated: 0.6525, observed: 0.0}
    - {from: 0.7, to: 0.8, cases: 5, stated: 0.7486, observed: 1.0}
    - {from: 0.8, to: 0.9, cases: 7, stated: 0.8814, observed: 0.8571}
    - {from: 0.9, to: 1.0, cases: 346, stated: 0.9971, observed: 0.9971}
    hypotheses:
      chronic_dermatitis: {cases: 52, sensitivity: 1.0, specificity: 1.0, auroc: 1.0}
      lichen_planus: {cases: 72, sensitivity: 1.0, specificity: 1.0, auroc: 1.0}
      pityriasis_rosea: {cases: 49, sensitivity: 0.9388, specificity: 0.9842, auroc: 0.9985}
      pityriasis_rubra_pilaris: {cases: 20, sensitivity: 1.0, specificity: 1.0, auroc: 1.0}
      psoriasis: {cases: 112, sensitivity: 1.0, specificity: 1.0, auroc: 1.0}
      seborrheic_dermatitis: {cases: 61, sensitivity: 0.918, specificity: 0.9902, auroc: 0.9987}
    confusion:
      chronic_dermatitis: {chronic_dermatitis: 52, lichen_planus: 0, pityriasis_rosea: 0, pityriasis_rubra_pilaris: 0, psoriasis: 0,
        seborrheic_dermatitis: 0}
      lichen_planus: {chronic_dermatitis: 0, lichen_planus: 72, pityriasis_rosea: 0, pityriasis_rubra_pilaris: 0, psoriasis: 0,
        seborrheic_dermatitis: 0}
      pityriasis_rosea: {chronic_dermatitis: 0, lichen_planus: 0, pityriasis_rosea: 46, pityriasis_rubra_pilaris: 0, psoriasis: 0,
        seborrheic_dermatitis: 3}
      pityriasis_rubra_pilaris: {chronic_dermatitis: 0, lichen_planus: 0, pityriasis_rosea: 0, pityriasis_rubra_pilaris: 20,
        psoriasis: 0, seborrheic_dermatitis: 0}
      psoriasis: {chronic_dermatitis: 0, lichen_planus: 0, pityriasis_rosea: 0, pityriasis_rubra_pilaris: 0, psoriasis: 112,
        seborrheic_dermatitis: 0}
      seborrheic_dermatitis: {chronic_dermatitis: 0, lichen_planus: 0, pityriasis_rosea: 5, pityriasis_rubra_pilaris: 0, psoriasis: 0,
        seborrheic_dermatitis: 56}
    structure: tree
    learned_from: bc67315c4a3b996c
