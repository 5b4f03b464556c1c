format: 1
id: ecg
mode: multilabel
input: ecg
family: series/ecg
figure: ecg
model:
  kind: series
  file: model.onnx
  leads: [I, II, III, aVR, aVL, aVF, V1, V2, V3, V4, V5, V6]
  rate: 100.0
explainers:
  series_doubt:
    normal: NORM
    normal_limits: {MI: 0.15, AF: 0.05, AFL: 0.05}
    masks: {PACE: [MI, AMI, IMI, LMI, AF, AFL], LBBB: [MI, AMI, IMI, LMI]}
  series_occlusion: {}
  native_guide: {max_labels: 1}
  series_similar: {}
hypotheses:  # `dangerous` keeps a label accepted under an emergency alert
- {id: NORM, accept_at: 0.5, reject_at: 0.3, absence: true}
- {id: MI, accept_at: 0.5, reject_at: 0.031, dangerous: true}
- {id: STTC, accept_at: 0.52, reject_at: 0.217, dangerous: true}
- {id: CD, accept_at: 0.5, reject_at: 0.178, dangerous: true}
- {id: HYP, accept_at: 0.54, reject_at: 0.1, dangerous: true}
- {id: AF, accept_at: 0.5, reject_at: 0.005, dangerous: true}
- {id: AFL, accept_at: 0.53, reject_at: 0.019, dangerous: true}
- {id: IAVB, accept_at: 0.57, reject_at: 0.1, dangerous: true, implies: CD}
- {id: LBBB, accept_at: 0.5, reject_at: 0.3, dangerous: true, implies: CD}
- {id: RBBB, accept_at: 0.5, reject_at: 0.3, dangerous: true, implies: CD}
- {id: PVC, accept_at: 0.5, reject_at: 0.228, dangerous: true}
- {id: PAC, accept_at: 0.6, reject_at: 0.1, dangerous: true}
- {id: PACE, accept_at: 0.5, reject_at: 0.016, dangerous: true}
- {id: WPW, accept_at: 0.5, reject_at: 0.01, dangerous: true, implies: CD}
- {id: SBRAD, accept_at: 0.5, reject_at: 0.107, dangerous: true}
- {id: STACH, accept_at: 0.5, reject_at: 0.3, dangerous: true}
- {id: AMI, accept_at: 0.5, reject_at: 0.162, dangerous: true, implies: MI}
- {id: IMI, accept_at: 0.5, reject_at: 0.141, dangerous: true, implies: MI}
- {id: LMI, accept_at: 0.59, reject_at: 0.1, dangerous: true, implies: MI}
measurements: [heart_rate, pr_ms, qrs_ms, qt_ms, qtc_ms, qrs_axis]
findings:
- {id: age, states: [], mutable: false, unit: years, limits: [0, 120]}
- {id: sex, states: [female, male], mutable: false}
- {id: heart_rate, measured: true, group: rhythm, states: [], unit: /min, limits: [5, 400]}
- {id: irregular_rhythm, measured: true, group: rhythm}
- {id: p_waves, measured: true, group: rhythm}
- {id: upright_p_waves, measured: true, group: rhythm}
- {id: blocked_p_waves, measured: true, group: rhythm}
- {id: pacing_spikes, measured: true, group: rhythm}
- {id: pause_s, measured: true, group: rhythm, states: [], unit: s, limits: [0, 60]}
- {id: wide_premature_beats, measured: true, group: rhythm, states: [], limits: [0, 400]}
- {id: narrow_premature_beats, measured: true, group: rhythm, states: [], limits: [0, 400]}
- {id: pr_ms, measured: true, group: intervals, states: [], unit: ms, limits: [20, 800]}
- {id: qrs_ms, measured: true, group: intervals, states: [], unit: ms, limits: [20, 400]}
- {id: qt_ms, measured: true, group: intervals, states: [], unit: ms, limits: [100, 1200]}
- {id: qtc_ms, measured: true, group: intervals, states: [], unit: ms, limits: [100, 1200]}
- {id: qrs_axis, measured: true, group: intervals, states: [], unit: deg, limits: [-180, 180]}
- {id: qrs_shape, measured: true, group: morphology, states: [left_block, right_block, other]}
- {id: q_waves_anterior, measured: true, group: morphology}
- {id: q_waves_inferior, measured: true, group: morphology}
- {id: q_waves_lateral, measured: true, group: morphology}
- {id: t_inversion_anterior, measured: true, group: morphology}
- {id: t_inversion_inferior, measured: true, group: morphology}
- {id: t_inversion_lateral, measured: true, group: morphology}
- {id: sokolow_lyon_mv, measured: true, group: morphology, states: [], unit: mV, limits: [0, 30]}
- {id: cornell_mv, measured: true, group: morphology, states: [], unit: mV, limits: [0, 30]}
- {id: st_I, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_II, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_III, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_aVL, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_aVF, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_V1, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_V2, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_V3, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_V4, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_V5, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: st_V6, measured: true, group: st_levels, states: [], unit: mV, limits: [-5, 5]}
- {id: concordant_st_mv, measured: true, group: st_levels, states: [], unit: mV, limits: [0, 5]}
- {id: concordant_depression_mv, measured: true, group: st_levels, states: [], unit: mV, limits: [0, 5]}
- {id: discordant_st_ratio, measured: true, group: st_levels, states: [], limits: [0, 100]}
- id: cable_reversal
  measured: true
  group: recording
  states: [none, arms, right_arm_left_leg, right_arm_right_leg, left_arm_right_leg, arm_leg]
card:
  intended_use:
    en: Research and teaching on explained readings of adults' resting twelve-lead ECGs. It is not a medical device.
    de: Forschung und Lehre zu erklärten Befunden von 12-Kanal-Ruhe-EKGs Erwachsener. Es ist kein Medizinprodukt.
  limits:
  - en: It cannot tell an acute infarct from an old one, and the network overlooks acute ST elevation. Criteria over measured ST levels guard against that.
    de: Es kann einen frischen Infarkt nicht von einem alten unterscheiden, und das Netz übersieht akute ST-Hebungen. Kriterien über die gemessenen ST-Niveaus sichern das ab.
  - en: It has no label for higher-degree AV block, ventricular tachycardia, Brugada pattern or electrolyte changes. Dangerous rates, pauses and blocked P waves raise an alert.
    de: Höhergradige AV-Blöcke, Kammertachykardien, das Brugada-Muster und Elektrolytstörungen erkennt es nicht als solche. Gefährliche Frequenzen, Pausen und blockierte P-Wellen lösen eine Warnung aus.
  - en: The tolerance bands of the criteria are model-estimated. No alert was tested on patients with a confirmed acute infarction.
    de: Die Toleranzbereiche der Kriterien sind modellgeschätzt. Keine Warnung wurde an Personen mit gesichertem akutem Infarkt geprüft.
  - en: It learned from one German collection from 1989 to 1996 and one Chinese hospital. Their labels are readings of the ECG, not diagnoses confirmed otherwise.
    de: Es hat aus einer deutschen Sammlung von 1989 bis 1996 und den Daten einer chinesischen Klinik gelernt. Deren Befunde beruhen auf dem EKG und sind nicht anderweitig gesichert.
  measured:
    en: In testing, about 5% of infarct patterns were read as normal.
    de: Im Test galten etwa 5 % der Infarktmuster als normal.
  credit:
  - Wagner et al. 2020, PTB-XL, PhysioNet; CC BY 4.0
  - Zheng et al. 2020, Chapman-Shaoxing ECG database, through the PhysioNet Challenge 2021; CC BY 4.0
  accuracy: 0.5667
  evaluated_on: 2183
  metrics:
    macro_auroc: 0.9609
    calibration_error: 0.0054
    hypotheses:
      NORM: {cases: 956, sensitivity: 0.8985, specificity: 0.85, auroc: 0.9534}
      MI: {cases: 541, sensitivity: 0.6969, specificity: 0.9507, auroc: 0.9426}
      STTC: {cases: 528, sensitivity: 0.7216, specificity: 0.9438, auroc: 0.9416}
      CD: {cases: 495, sensitivity: 0.7535, specificity: 0.9514, auroc: 0.9427}
      HYP: {cases: 268, sensitivity: 0.4739, specificity: 0.9781, auroc: 0.9122}
      AF: {cases: 151, sensitivity: 0.8808, specificity: 0.9911, auroc: 0.9911}
      AFL: {cases: 7, sensitivity: 0.7143, specificity: 1.0, auroc: 0.9965}
      IAVB: {cases: 80, sensitivity: 0.4625, specificity: 0.9905, auroc: 0.9734}
      LBBB: {cases: 54, sensitivity: 0.7037, specificity: 0.9986, auroc: 0.9923}
      RBBB: {cases: 55, sensitivity: 0.8364, specificity: 0.9939, auroc: 0.9975}
      PVC: {cases: 114, sensitivity: 0.8684, specificity: 0.9918, auroc: 0.9927}
      PAC: {cases: 40, sensitivity: 0.075, specificity: 1.0, auroc: 0.9038}
      PACE: {cases: 29, sensitivity: 0.7241, specificity: 0.9995, auroc: 0.9908}
      WPW: {cases: 7, sensitivity: 0.2857, specificity: 1.0, auroc: 0.913}
      SBRAD: {cases: 64, sensitivity: 0.6094, specificity: 0.9924, auroc: 0.9747}
      STACH: {cases: 83, sensitivity: 0.7952, specificity: 0.9914, auroc: 0.992}
      AMI: {cases: 306, sensitivity: 0.7059, specificity: 0.975, auroc: 0.9645}
      IMI: {cases: 327, sensitivity: 0.63, specificity: 0.9731, auroc: 0.9517}
      LMI: {cases: 120, sensitivity: 0.3583, specificity: 0.9952, auroc: 0.9314}
    architecture: ecg
    members: 2
    trained_on: 21386
    calibrated_on: 2173
    held_out_fold: 9
