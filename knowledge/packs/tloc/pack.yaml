format: 1
id: tloc
model: {kind: bayes, file: network.yaml}
# Notes mention what is present, so a textbook case lists several rare signs and would count as unusual by default.
thresholds: {unusual: 0.0001}
explainers:
  attribution: {}
  counterfactual: {}
  exclusion: {}
  prototype: {}
  doubt: {never_decisive: [female, psychiatric_history, trauma_history]}
  next_question: {}

# The lists of relevant findings are model-estimated. Only a listed finding is cited for a hypothesis by its absence.
hypotheses:
  - id: epilepsy
    relevant: [known_epilepsy, febrile_seizures, brain_injury, onset_from_sleep, deja_vu, other_aura, automatisms,
               eyes_closed, head_turning, tonic_posture, prolonged_jerking, cyanosis, recalls_event,
               lateral_tongue_bite, postictal_confusion, stertorous_breathing, eeg_epileptiform]
  - id: syncope
    relevant: [upright_only, relieved_by_lying_down, on_standing_up, postural_bp_drop, situational_trigger,
               neck_pressure_trigger, during_exertion, lightheadedness, sweating, nausea, pallor, chest_pain,
               new_breathlessness, prolonged_jerking, loss_of_tone, over_two_minutes, postictal_confusion,
               heart_disease, heart_murmur, systolic_bp, heart_rate, abnormal_ecg, ecg_conduction_block,
               ecg_arrhythmia, ecg_ischaemia, ecg_inherited_pattern, qtc]
    subtypes:
      - id: reflex
        aliases: [vasovagal]
        relevant: [situational_trigger, emotional_trigger, neck_pressure_trigger, lightheadedness, sweating, nausea,
                   pallor, heart_disease, abnormal_ecg, postural_bp_drop]
      - id: orthostatic
        relevant: [on_standing_up, postural_bp_drop, hypotensive_drug, autonomic_disease, volume_loss, bleeding,
                   upright_only, relieved_by_lying_down, systolic_bp]
      - id: cardiac
        aliases: [cardiogenic]
        dangerous: true
        relevant: [during_exertion, onset_lying_down, no_warning, palpitations, chest_pain, new_breathlessness,
                   cyanosis, heart_disease, heart_failure, heart_murmur, family_sudden_death,
                   qt_prolonging_drug, heart_rate, troponin_raised, abnormal_ecg, ecg_conduction_block,
                   ecg_arrhythmia, ecg_ischaemia, ecg_inherited_pattern, qtc]
  - id: pnes
    relevant: [psychiatric_history, trauma_history, frequent_episodes, emotional_trigger, panic_symptoms,
               hyperventilation, eyes_closed, asynchronous_movements, side_to_side_movement, pelvic_thrusting,
               fluctuating_course, ictal_crying, over_two_minutes, recalls_event, postictal_confusion]

# The network reads a number as the range between its cuts, and the rules compare the number itself.
# A finding that network.yaml lacks is for the rules only.
# The codes and their age limits are model-selected. docs/health-records.md says how the codes were checked.
findings:
  - {id: age, group: history, mutable: false, risk_factor: true, citable: false, unit: years, limits: [0, 120],
     range: [16, 120], strict_range: true, states: [under_35, 35_to_59, 60_to_74, 75_or_over], cuts: [35, 60, 75],
     report_number: true,
     max_age_days: 365,
     codes: [{system: &loinc "http://loinc.org", code: 30525-0}]}
  - {id: female, group: history, mutable: false, risk_factor: true, citable: false,
     codes: [{system: "http://hl7.org/fhir/administrative-gender", code: female}]}
  - {id: psychiatric_history, group: history, mutable: false, risk_factor: true,
     includes_resolved: true,
     codes: [{system: &snomed "http://snomed.info/sct", narrower: [35489007, 36923009, 370143000, 197480006, 21897009, 47505003, 13746004,
              9340000, 80583007]},
             {system: &icd10 "http://hl7.org/fhir/sid/icd-10", narrower: [F31, F32, F33, F41, F43.1, F60.3]}]}
  - {id: trauma_history, group: history, mutable: false, risk_factor: true,
     includes_resolved: true,
     codes: [{system: *snomed, narrower: [706893006, 47505003]},
             {system: *icd10, narrower: [F43.1]}]}
  - {id: febrile_seizures, group: history, mutable: false, risk_factor: true}
  - {id: brain_injury, group: history, mutable: false, risk_factor: true,
     includes_resolved: true,
     codes: [{system: *snomed, narrower: [127294003, 127295002, 230690007]},
             {system: *icd10, narrower: [I60, I61, I63, I69, S06]}]}
  - {id: known_epilepsy, group: history, mutable: false, risk_factor: true,
     codes: [{system: *snomed, code: 84757009, narrower: [128613002]},
             {system: *icd10, narrower: [G40]}]}
  - {id: heart_disease, group: history, mutable: false, risk_factor: true,
     includes_resolved: true,
     codes: [{system: *snomed, code: 56265001, narrower: [53741008, 414545008, 194828000, 233819005, 4557003, 22298006,
              57054005, 401303003, 401314000, 399211009, 84114007, 42343007, 88805009, 161505003, 134401001, 85898001,
              399020009, 45227007, 195020003, 90828009, 368009, 60573004, 60234000, 79619009, 48724000, 49915006,
              56786000, 1231000119100, 13213009, 49436004, 282825002, 426749004, 314208002, 195080001, 25569003,
              71908006, 27885002, 74615001, 60423000, 418818005, 410429000, 429007001, 441509002,
              5370000, 703272007, 446221000, 417996009, 418304008, 56675007,
              85232009, 367363000]},
             {system: *icd10, narrower: [I05, I06, I08, I11, I13, I20, I21, I22, I25, I34, I35, I42, I44.1, I44.2, I46,
              I47, I48, I49.0, I49.5, I50, Z95.0, Z95.1, Z95.2]}]}
  - {id: heart_failure, group: history, mutable: false, risk_factor: true,
     includes_resolved: true,
     codes: [{system: *snomed, code: 84114007, narrower: [42343007, 88805009, 161505003,
              703272007, 446221000, 417996009, 418304008, 56675007, 85232009, 367363000]},
             {system: *icd10, narrower: [I50, I11.0, I13.0, I13.2]}]}
  - {id: family_sudden_death, group: history, mutable: false, risk_factor: true,
     codes: [{system: *snomed, relative: true, under_age: 40, narrower: [95281009]},
             {system: *snomed, relative: true, narrower: [418818005, 45227007, 195020003]}]}
  - {id: autonomic_disease, group: history, mutable: false, risk_factor: true,
     codes: [{system: *snomed, narrower: [49049000]},
             {system: *icd10, narrower: [G20]}]}
  - {id: known_cancer, group: history, mutable: false, risk_factor: true,
     includes_resolved: true,
     codes: [{system: *snomed, narrower: [254837009, 415076002, 363406005, 93761005, 109838007, 94260004, 93880001,
              254637007, 254632001, 424132000, 425048006, 422968005, 423121009, 254900004, 94503003, 363354003,
              363443007, 399326009, 255072001, 128462008, 94222008, 94391008, 93143009, 91861009, 109989006]}]}
  - {id: embolism_risk, group: history, mutable: false, risk_factor: true,
     includes_resolved: true,
     codes: [{system: *snomed, narrower: [59282003, 706870000, 132281000119108]},
             {system: *icd10, narrower: [I26, I80.1, I80.2]}]}
  - {id: pregnancy, group: history, mutable: false, risk_factor: true,
     max_age_days: 300, max_normal_age_days: 7,
     codes: [{system: *snomed, code: 77386006, narrower: [72892002, 47200007, 16356006, 79586000, 102874004]},
             {system: *loinc, narrower: [2106-3], reported_in: [82810-3]},
             {system: *icd10, narrower: [Z33.1, Z34]}]}
  - {id: first_episode, group: history, mutable: false, risk_factor: true, citable: false}
  - {id: frequent_episodes, group: history, mutable: false, risk_factor: false}
  - {id: volume_loss, group: history, mutable: false, risk_factor: false,
     max_age_days: 7, includes_resolved: true,
     codes: [{system: *snomed, narrower: [62315008, 267060006, 249497008, 300359004, 16932000]},
             {system: *icd10, narrower: [E86]}]}
  - {id: hypotensive_drug, group: drugs, mutable: false, risk_factor: true,
     codes: [{system: &rxnorm "http://www.nlm.nih.gov/research/umls/rxnorm", narrower: [29046, 3827, 35296, 1998, 18867, 35208, 52175, 69749, 17767, 7417, 3443,
              6918, 1202, 20352, 8787, 4603, 5487, 2409, 9997, 2599, 4917, 6058, 5470, 77492, 37798, 197361, 315971,
              316049, 866414, 897718, 833036, 313096, 313988, 856519, 1719286, 897685, 866412, 705129, 979485, 200033,
              314077, 979492, 1656356, 905377, 198039, 898342, 898346, 898350, 898353, 898356, 898359, 898362, 898687,
              898367, 898372, 898690, 898719, 898723, 1435630, 858817, 858804, 858810, 858813, 197885, 197886, 979464,
              979466, 979468, 979470, 200285, 636042, 200284, 197887, 979471, 979473, 349353, 636045, 200095, 200096,
              200094, 1806890, 314076, 311353, 205326, 197884, 311354, 979480, 979487, 979494, 312748, 312749, 314203,
              312750, 845488, 261962, 198188, 198189, 1656346, 1656351, 282755, 284531, 205304, 205305, 213432, 349201,
              349200, 352001, 349483, 349199, 860510, 860516, 860518, 866419, 866427, 866429, 866436, 866438, 856460,
              856481, 856535, 856569, 1744259, 866508, 197379, 197380, 197381, 854908, 854901, 854916, 854919, 854905,
              200032, 212389, 212390, 686924, 200031, 212388, 866511, 866924, 866514, 866516, 751616, 751620, 827075,
              751623, 856448, 856457, 856556, 856578, 310798, 308136]}]}
  - {id: qt_prolonging_drug, group: drugs, mutable: false, risk_factor: true,
     codes: [{system: *rxnorm, narrower: [703, 4441, 9068, 2556, 321988, 5093, 8331, 10502, 51272, 6813, 26225, 18631,
              4053, 2551, 82122, 139462, 2393, 5521, 135447, 834357, 197378, 141918, 997223, 1599803, 1100184, 212446,
              1740467, 1665227, 349332, 199885, 308460, 864706, 312743, 979092, 1116758, 204844, 197517, 197511,
              309309, 864718, 141962, 9947, 1923422, 1923424, 1923426, 904589, 1593725, 310003, 310004, 310005, 854856,
              833528, 834346, 834350, 835956, 835958, 309958, 309960, 636793, 636794, 852877, 852913, 852920, 886662,
              886666, 886671]}]}
  - {id: glucose_lowering_drug, group: drugs, mutable: false, risk_factor: true,
     codes: [{system: *rxnorm, narrower: [274783, 86009, 51428, 139825, 4821, 4815, 25789, 2404, 106892, 865098,
              311034]}]}
  - {id: intoxication_or_withdrawal, group: drugs, mutable: false,
     max_age_days: 2, includes_resolved: true,
     codes: [{system: *snomed, narrower: [1149222004]}]}
  - {id: upright_only, group: setting}
  - {id: relieved_by_lying_down, group: setting}
  - {id: on_standing_up, group: setting}
  - {id: situational_trigger, group: setting}
  - {id: emotional_trigger, group: setting}
  - {id: neck_pressure_trigger, group: setting}
  - {id: during_exertion, group: setting}
  - {id: onset_lying_down, group: setting}
  - {id: onset_from_sleep, group: setting}
  - {id: no_warning, group: before}
  - {id: lightheadedness, group: before}
  - {id: sweating, group: before}
  - {id: nausea, group: before}
  - {id: pallor, group: before}
  - {id: palpitations, group: before,
     max_age_days: 2, includes_resolved: true,
     codes: [{system: *snomed, code: 80313002},
             {system: *icd10, narrower: [R00.2]}]}
  - {id: chest_pain, group: before,
     max_age_days: 2, includes_resolved: true,
     codes: [{system: *snomed, code: 29857009, narrower: [102589003]},
             {system: *icd10, narrower: [R07.1, R07.2, R07.3, R07.4, R07.8, R07.9]}]}
  - {id: new_breathlessness, group: before,
     max_age_days: 2, includes_resolved: true,
     codes: [{system: *snomed, code: 267036007, narrower: [60845006, 59265000]},
             {system: *icd10, narrower: [R06.0]}]}
  - {id: deja_vu, group: before}
  - {id: other_aura, group: before}
  - {id: panic_symptoms, group: before}
  - {id: hyperventilation, group: before}
  - {id: eyes_closed, group: during}
  - {id: head_turning, group: during}
  - {id: tonic_posture, group: during}
  - {id: prolonged_jerking, group: during}
  - {id: automatisms, group: during}
  - {id: cyanosis, group: during}
  - {id: loss_of_tone, group: during}
  - {id: asynchronous_movements, group: during}
  - {id: side_to_side_movement, group: during}
  - {id: pelvic_thrusting, group: during}
  - {id: fluctuating_course, group: during}
  - {id: ictal_crying, group: during}
  - {id: over_two_minutes, group: during}
  - {id: recalls_event, group: after}
  - {id: lateral_tongue_bite, group: after}
  - {id: urinary_incontinence, group: after}
  - {id: postictal_confusion, group: after}
  - {id: stertorous_breathing, group: after}
  - {id: severe_headache, group: danger, mutable: false}
  - {id: abdominal_or_back_pain, group: danger, mutable: false}
  - {id: bleeding, group: danger, mutable: false,
     max_age_days: 2, includes_resolved: true,
     codes: [{system: *snomed, narrower: [50960005, 6072007, 278365007]},
             {system: *icd10, narrower: [K92.0, K92.1, K92.2]}]}
  - {id: focal_neurological_sign, group: danger, mutable: false}
  - {id: not_recovered, group: danger, mutable: false}
  - {id: head_injury, group: danger, mutable: false,
     max_age_days: 2, includes_resolved: true,
     codes: [{system: *snomed, narrower: [110030002, 62564004, 62106007, 127295002]},
             {system: *icd10, narrower: [S06]}]}
  - {id: systolic_bp, group: examination, mutable: false, unit: mmHg, limits: [30, 320],
     states: [under_90, 90_to_180, over_180], cuts: [90, 181],
     report_number: true, normal_states: [90_to_180],
     max_age_days: 1,
     codes: [{system: *loinc, code: 8480-6},
             {system: *snomed, code: 271649006}]}
  - {id: heart_rate, group: examination, mutable: false, unit: /min, limits: [5, 350],
     states: [under_40, 40_to_49, 50_to_100, 101_to_149, 150_or_over], cuts: [40, 50, 101, 150],
     report_number: true, normal_states: [50_to_100],
     max_age_days: 1,
     codes: [{system: *loinc, code: 8867-4}]}
  - {id: oxygen_saturation, group: examination, mutable: false, unit: "%", limits: [30, 100],
     states: [under_92, 92_or_over], cuts: [92],
     report_number: true, normal_states: [92_or_over],
     max_age_days: 1,
     codes: [{system: *loinc, code: 2708-6, narrower: [59408-5]}]}
  - {id: temperature, group: examination, mutable: false, states: [], unit: °C, limits: [20, 45],
     normal_range: [35.05, 37.95], max_age_days: 1,
     codes: [{system: *loinc, code: 8310-5, narrower: [8331-1]}]}
  - {id: postural_bp_drop, group: examination}
  - {id: heart_murmur, group: examination,
     max_normal_age_days: 2,
     codes: [{system: *snomed, code: 88610006}]}
  # A `normal_range` is the range that raises no alert. Above the limit, a bare number is probably in mg/dL.
  - {id: glucose, group: tests, mutable: false, states: [], unit: mmol/L, molar_mass: 180.16, limits: [0, 35],
     normal_range: [3.9, 20], clamp_to_maximum: true, max_age_days: 1,
     codes: [{system: *loinc, code: 15074-8, narrower: [2339-0, 2345-7, 41653-7, 14749-6]}]}
  - {id: troponin_raised, group: tests,
     max_age_days: 2,
     codes: [{system: *loinc, direction: high, narrower: [89579-7, 67151-1, 6598-7, 10839-9]}]}
  - {id: eeg_epileptiform, group: tests}
  - {id: abnormal_ecg, group: ecg,
     max_normal_age_days: 2,
     codes: [{system: *loinc, code: 8601-7, narrower: [18844-1, 11524-6]},
             {system: *snomed, code: 102594003, narrower: [6374002, 63467002, 164909002, 733534002, 59118001,
              713427006, 426183003, 27885002, 5609005, 164889003, 164890007, 426761007, 713422000, 251166008,
              233897008, 164895002, 164896001, 111288001, 164931005, 429622005, 164917005, 164865005, 164861001,
              426434006, 425419005, 425623009, 704997005, 111975006, 77867006, 418818005, 74390002, 195060002]},
             {system: *icd10, narrower: [I44.1, I44.2, I44.7, I45.2, I45.3, I45.6]},
             {system: *snomed, state: absent, narrower: [164854000]}]}
  - {id: ecg_conduction_block, group: ecg,
     max_age_days: 2,
     codes: [{system: *loinc, reported_in: [8601-7, 18844-1, 11524-6]},
             {system: *snomed, narrower: [6374002, 63467002, 164909002, 733534002, 59118001, 713427006, 426183003,
              27885002, 5609005]},
             {system: *snomed, state: absent, narrower: [164854000]}]}
  - {id: ecg_arrhythmia, group: ecg,
     max_age_days: 2,
     codes: [{system: *loinc, reported_in: [8601-7, 18844-1, 11524-6]},
             {system: *snomed, narrower: [164889003, 164890007, 426761007, 713422000, 251166008, 233897008, 164895002,
              164896001, 111288001, 49436004, 25569003, 71908006]},
             {system: *snomed, state: absent, narrower: [164854000]}]}
  - {id: ecg_ischaemia, group: ecg,
     max_age_days: 2,
     codes: [{system: *loinc, reported_in: [8601-7, 18844-1, 11524-6]},
             {system: *snomed, narrower: [164931005, 429622005, 164917005, 164865005, 164861001, 426434006, 425419005,
              425623009, 704997005]},
             {system: *snomed, state: absent, narrower: [164854000]}]}
  - {id: ecg_inherited_pattern, group: ecg,
     max_age_days: 2,
     codes: [{system: *loinc, reported_in: [8601-7, 18844-1, 11524-6]},
             {system: *snomed, narrower: [111975006, 77867006, 418818005, 74390002, 195060002]}]}
  - {id: qtc, group: ecg, mutable: false, unit: ms, limits: [200, 900],
     states: [up_to_460, 461_to_499, 500_or_over], cuts: [461, 500],
     report_number: true, normal_states: [up_to_460],
     max_age_days: 2,
     codes: [{system: *loinc, code: 8636-3, narrower: [76635-2, 76634-5]}]}
  - {id: qrs_duration, group: ecg, mutable: false, states: [], unit: ms, limits: [40, 300],
     normal_range: [40, 130], max_age_days: 2,
     codes: [{system: *loinc, code: 8633-0}]}
  - {id: qrs_axis, group: ecg, mutable: false, states: [], unit: deg, limits: [-180, 180],
     max_age_days: 2,
     codes: [{system: *loinc, code: 8632-2}]}

# What a recording can supply (docs/links.md). The mapping is model-estimated. The `ecg` pack does not look for a Brugada
# pattern or epsilon waves, so it never reports an inherited pattern as absent.
links:
  ecg:
    shares: [age]
    supplies:
      - {finding: ecg_conduction_block, state: present, accepted: [LBBB, RBBB], rests_on: [qrs_ms]}
      - {finding: ecg_conduction_block, state: absent, accepted: [NORM], rests_on: [qrs_ms]}
      - {finding: ecg_arrhythmia, state: present, accepted: [AF, AFL]}
      - {finding: ecg_arrhythmia, state: absent, accepted: [NORM]}
      - {finding: ecg_ischaemia, state: present, alerts: [acute_infarction, st_elevation]}
      - {finding: ecg_ischaemia, state: present, accepted: [MI]}
      - {finding: ecg_ischaemia, state: absent, accepted: [NORM]}
      - {finding: ecg_inherited_pattern, state: present, accepted: [WPW]}
      - {finding: ecg_inherited_pattern, state: present, alerts: [very_long_qt]}
      - {finding: abnormal_ecg, state: present, accepted: [LBBB, RBBB], rests_on: [qrs_ms]}
      - {finding: abnormal_ecg, state: present, accepted: [IAVB], rests_on: [pr_ms]}
      - {finding: abnormal_ecg, state: present, accepted: [MI, STTC, HYP, AF, AFL, WPW, PACE, PVC]}
      - {finding: abnormal_ecg, state: present, accepted: [CD], rests_on: [qrs_ms, pr_ms]}
      - {finding: abnormal_ecg, state: present,
         alerts: [acute_infarction, st_elevation, dangerous_rhythm, extreme_rate, av_block, very_long_qt]}
      - {finding: abnormal_ecg, state: absent, accepted: [NORM]}
      - {finding: heart_rate, value_of: heart_rate, tolerance: 10}
      - {finding: qtc, value_of: qtc_ms, tolerance: 20}
      - {finding: qrs_duration, value_of: qrs_ms, tolerance: 15}
      - {finding: qrs_axis, value_of: qrs_axis, tolerance: 20}
  auscultation:
    shares: [age]
    supplies:
      - {finding: heart_murmur, state: present, accepted: [murmur]}
      - {finding: heart_murmur, state: absent, rejected: [murmur]}
  murmur:  # One site cannot show that there is no murmur.
    shares: [age]
    supplies:
      - {finding: heart_murmur, state: present, accepted: [AS, MR, MVP, MS]}

screening:
  - id: emergency_signs
    findings: [not_recovered, severe_headache, focal_neurological_sign, abdominal_or_back_pain, bleeding, head_injury,
               intoxication_or_withdrawal]
    ask: {en: check for signs of an emergency, de: auf Notfallzeichen prüfen}
  - id: cardiac_symptoms
    findings: [chest_pain, new_breathlessness, palpitations, during_exertion, onset_lying_down, no_warning]
    ask: {en: ask about cardiac warning symptoms, de: nach kardialen Warnsymptomen fragen}
  - id: risk_history
    findings: [heart_disease, heart_failure, family_sudden_death, embolism_risk, known_cancer, pregnancy,
               qt_prolonging_drug, glucose_lowering_drug]
    ask: {en: ask about risks in the history and medication, de: nach Risiken in Vorgeschichte und Medikation fragen}
  - id: examination
    findings: [systolic_bp, heart_rate, oxygen_saturation, temperature, glucose, heart_murmur]
    ask: {en: examine the patient, de: körperlich untersuchen}
  - id: ecg_details
    findings: [ecg_conduction_block, ecg_arrhythmia, ecg_ischaemia, ecg_inherited_pattern, qtc]
    ask: {en: read the ECG, de: das EKG befunden}

forbidden:
  - {upright_only: present, onset_from_sleep: present}
  - {upright_only: present, onset_lying_down: present}
  - {first_episode: present, frequent_episodes: present}
  - {abnormal_ecg: absent, ecg_conduction_block: present}
  - {abnormal_ecg: absent, ecg_arrhythmia: present}
  - {abnormal_ecg: absent, ecg_ischaemia: present}
  - {abnormal_ecg: absent, ecg_inherited_pattern: present}

card:
  intended_use:
    en: >-
      Research, teaching and the building of decision support for adults after a transient loss of consciousness.
      It weighs an epileptic seizure, syncope and a functional (dissociative) seizure as the cause of one episode,
      tells reflex, orthostatic and cardiac syncope apart, and raises alerts on signs of danger.
    de: >-
      Forschung, Lehre und die Entwicklung von Entscheidungshilfen für Erwachsene nach vorübergehendem
      Bewusstseinsverlust. Abgewogen werden ein epileptischer Anfall, eine Synkope und ein dissoziativer Anfall als
      Ursache einer Episode. Reflexsynkope, orthostatische und kardiale Synkope werden unterschieden, und Warnzeichen
      lösen einen Alarm aus.
  limits:
    - en: >-
        Informed by the literature, and not clinically validated. It was not trained on patients' data and is not a
        medical device. Table entries without a published figure are model-estimated, and marked so.
      de: >-
        Literaturbasiert und nicht klinisch validiert. Das Modell wurde nicht mit Patientendaten trainiert und ist
        kein Medizinprodukt. Tabellenwerte ohne veröffentlichte Zahl sind modellgeschätzt und so gekennzeichnet.
    - en: >-
        On 49 published, model-labelled cases, all 27 dangerous and 6 of 22 benign ones got an urgent or emergency alert.
        The leading diagnosis was right in 39 of 40 and the kind of syncope in 20 of 24; 25 verdicts were accepted, and
        none was wrong. These cases were seen while the pack was built, so they are no test.
      de: >-
        Von 49 veröffentlichten, von einem Modell kodierten Fällen erhielten alle 27 gefährlichen und 6 von 22 harmlosen
        einen dringenden Alarm oder Notfallalarm. Die führende Diagnose stimmte in 39 von 40 Fällen, die Art der Synkope
        in 20 von 24; 25 Urteile wurden angenommen, keines war falsch. Die Fälle waren bei der Entwicklung bekannt und
        sind daher kein Test.
    - en: It never excludes a cardiac cause, and can warn only of signs that are recorded.
      de: Es schließt eine kardiale Ursache nie aus und kann nur vor Zeichen warnen, die erfasst sind.
    - en: >-
        It gives probabilities for three causes and assumes that one applies. Others, such as bleeding or
        hypoglycaemia, only raise alerts, and a patient can have more than one kind of episode.
      de: >-
        Es nennt Wahrscheinlichkeiten für drei Ursachen und nimmt an, dass eine zutrifft. Andere, etwa Blutung oder
        Hypoglykämie, lösen nur einen Alarm aus; auch können mehrere Arten von Episoden nebeneinander bestehen.
    - en: >-
        A normal EEG does not exclude epilepsy, and frontal-lobe seizures from sleep can look like functional ones.
      de: >-
        Ein unauffälliges EEG schließt eine Epilepsie nicht aus, und Frontallappenanfälle aus dem Schlaf können
        dissoziativen Anfällen ähneln.
    - en: The prior is an assumption. A clinic should set its own.
      de: Die Vortestwahrscheinlichkeit ist eine Annahme; eine Klinik sollte ihre eigene einsetzen.
  credit:
    - Each table entry in network.yaml, and each rule in rules.yaml, names its source.
    - The findings' codes are from LOINC (Regenstrief Institute), SNOMED CT (SNOMED International) and RxNorm (NLM).
    - The three-layer shape follows "A User Study Evaluating Argumentative Explanations in Diagnostic Decision Support".
