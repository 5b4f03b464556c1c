# Three layers: risk factors -> diagnosis -> symptoms. Informed by the literature, and not clinically validated.
# docs/networks.md gives the file's form, and docs/tloc.md the method behind the figures.
#
#   p          the chance of "present", given the parents' states
#   n          how many patients the figure is worth; it sets the width of the credible intervals
#   misreport  the chance that the finding is reported the wrong way round; it is folded into p on loading
#   source     where p comes from; "model-estimated" marks a figure that no publication gives
#
# "LR" is a published likelihood ratio of cardiac against other syncope, which the rows approximate.
format: 1
target: diagnosis

variables:
  diagnosis:
    states: [epilepsy, reflex, orthostatic, cardiac, pnes]
    # A CLINIC SETS ITS OWN PRIOR HERE: the share of each cause among its patients, in the order of `states`.
    prior:
      p: [0.22, 0.42, 0.12, 0.14, 0.10]
      n: 100
      source: >-
        model-estimated from Wardrope 2025 (first presentations: 18% epilepsy, 75% syncope, 7% functional), moved
        towards seizures for recurrent episodes; cardiac at the top of the 5-21% of syncope in emergency care
    # How common each risk factor is under each diagnosis. The table follows from these by Bayes' rule. The first
    # three are shrunk on purpose, so that they move the prior only a little.
    frequencies:
      female:
        - {given: [epilepsy], p: 0.56, n: 100, source: "Wardrope 2020 (64/86), Epilepsy Behav 2013 (47%), shrunk"}
        - {given: [&syncope [reflex, orthostatic, cardiac]], p: 0.58, n: 60, source: "Wardrope 2020 (59/79), shrunk"}
        - {given: [pnes], p: 0.68, n: 100, source: "Wardrope 2020 (61/84), Epilepsy Behav 2013 (75%), shrunk"}
      psychiatric_history:
        - {given: [epilepsy], p: 0.32, n: 30, source: model-estimated}
        - {given: [*syncope], p: 0.28, n: 30, source: model-estimated}
        - {given: [pnes], p: 0.44, n: 30, source: model-estimated}
      trauma_history:
        - {given: [epilepsy], p: 0.21, n: 30, source: model-estimated}
        - {given: [*syncope], p: 0.19, n: 30, source: model-estimated}
        - {given: [pnes], p: 0.30, n: 30, source: model-estimated}
      febrile_seizures:
        - {given: [epilepsy], p: 0.13, n: 30, source: model-estimated}
        - {given: [*syncope], p: 0.05, n: 80, source: model-estimated}
        - {given: [pnes], p: 0.06, n: 80, source: model-estimated}
      brain_injury:
        - {given: [epilepsy], p: 0.20, n: 30, source: model-estimated}
        - {given: [*syncope], p: 0.07, n: 80, source: model-estimated}
        - {given: [pnes], p: 0.14, n: 30, source: model-estimated}
      known_epilepsy:
        - {given: [epilepsy], p: 0.35, n: 30, source: model-estimated}
        - {given: [[reflex, orthostatic]], p: 0.03, n: 40, source: model-estimated}
        - {given: [cardiac], p: 0.06, n: 40, source: "model-estimated: arrhythmias mistaken for epilepsy"}
        - {given: [pnes], p: 0.20, n: 30, source: model-estimated}

  # Risk factors: how common each is among all these patients
  female: {rows: [{p: 0.59, n: 30, source: model-estimated}]}
  psychiatric_history: {rows: [{p: 0.30, n: 30, source: model-estimated}]}
  trauma_history: {rows: [{p: 0.21, n: 30, source: model-estimated}]}
  febrile_seizures: {rows: [{p: 0.07, n: 80, source: model-estimated}]}
  brain_injury: {rows: [{p: 0.11, n: 30, source: model-estimated}]}
  known_epilepsy: {rows: [{p: 0.12, n: 30, source: model-estimated}]}

  # Age, and the history that depends on it. These are children of the diagnosis, so that they can be linked: heart
  # disease and drugs say less in the old, while exertion and the family history say more in the young.
  age:
    states: [under_35, 35_to_59, 60_to_74, 75_or_over]
    parents: [diagnosis]
    rows:
      - {given: [epilepsy], p: [0.45, 0.30, 0.15, 0.10], n: 30, source: model-estimated}
      - {given: [reflex], p: [0.45, 0.28, 0.16, 0.11], n: 40, source: model-estimated}
      - {given: [orthostatic], p: [0.16, 0.18, 0.29, 0.37], n: 40,
         source: "model-estimated from Ungar 2006 (30.5% of syncope from 75)"}
      - {given: [cardiac], p: [0.17, 0.24, 0.30, 0.29], n: 40,
         source: "model-estimated from Berecki-Gisolf 2013 (LR 2.38 from 60, 0.39 below), shrunk"}
      - {given: [pnes], p: [0.56, 0.33, 0.08, 0.03], n: 80, source: model-estimated}
  heart_disease:
    parents: [diagnosis, age]
    misreport: 0.02
    rows:
      - {given: [[epilepsy, reflex, pnes], under_35], p: 0.015, n: 80, source: model-estimated}
      - {given: [[epilepsy, reflex, pnes], 35_to_59], p: 0.06, n: 80, source: model-estimated}
      - {given: [[epilepsy, reflex, pnes], [60_to_74, 75_or_over]], p: 0.20, n: 20, source: model-estimated}
      - {given: [orthostatic, under_35], p: 0.02, n: 80, source: model-estimated}
      - {given: [orthostatic, 35_to_59], p: 0.10, n: 20, source: model-estimated}
      - {given: [orthostatic, [60_to_74, 75_or_over]], p: 0.28, n: 20, source: model-estimated}
      - {given: [cardiac, under_35], p: 0.22, n: 20, source: "model-estimated from Albassam 2019 (LR 3.3-4.8)"}
      - {given: [cardiac, 35_to_59], p: 0.45, n: 20, source: "model-estimated from Albassam 2019 (LR 3.3-4.8)"}
      - {given: [cardiac, [60_to_74, 75_or_over]], p: 0.62, n: 20,
         source: "model-estimated from Albassam 2019 (LR 3.3-4.8)"}
  heart_failure:
    parents: [diagnosis, heart_disease]
    misreport: 0.01
    rows:
      - {given: [[epilepsy, reflex, orthostatic, pnes], present], p: 0.15, n: 20, source: model-estimated}
      - {given: [[epilepsy, reflex, orthostatic, pnes], absent], p: 0.005, n: 200, source: model-estimated}
      - {given: [cardiac, present], p: 0.30, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.04, n: 80, source: model-estimated}
  hypotensive_drug:
    parents: [diagnosis, age]
    misreport: 0.02
    rows:
      - {given: [[epilepsy, reflex, pnes], under_35], p: 0.02, n: 80, source: model-estimated}
      - {given: [[epilepsy, reflex, pnes], 35_to_59], p: 0.14, n: 20, source: model-estimated}
      - {given: [[epilepsy, reflex, pnes], [60_to_74, 75_or_over]], p: 0.40, n: 20, source: model-estimated}
      - {given: [orthostatic, under_35], p: 0.18, n: 20, source: model-estimated}
      - {given: [orthostatic, 35_to_59], p: 0.48, n: 20, source: model-estimated}
      - {given: [orthostatic, [60_to_74, 75_or_over]], p: 0.76, n: 20, source: model-estimated}
      - {given: [cardiac, under_35], p: 0.04, n: 80, source: model-estimated}
      - {given: [cardiac, 35_to_59], p: 0.25, n: 20, source: model-estimated}
      - {given: [cardiac, [60_to_74, 75_or_over]], p: 0.50, n: 20, source: model-estimated}
  family_sudden_death:
    parents: [diagnosis, age]
    misreport: 0.01
    rows:
      - {given: [[epilepsy, reflex, orthostatic, pnes], under_35], p: 0.02, n: 80, source: model-estimated}
      - {given: [[epilepsy, reflex, orthostatic, pnes], [35_to_59, 60_to_74, 75_or_over]], p: 0.02, n: 80,
         source: model-estimated}
      - {given: [cardiac, under_35], p: 0.32, n: 20, source: model-estimated}
      - {given: [cardiac, [35_to_59, 60_to_74, 75_or_over]], p: 0.08, n: 80, source: model-estimated}
  during_exertion:
    parents: [diagnosis, age]
    misreport: 0.01
    rows:
      - {given: [[epilepsy, pnes], under_35], p: 0.015, n: 80, source: model-estimated}
      - {given: [[epilepsy, pnes], [35_to_59, 60_to_74, 75_or_over]], p: 0.01, n: 200, source: model-estimated}
      - {given: [[reflex, orthostatic], under_35], p: 0.03, n: 80, source: model-estimated}
      - {given: [[reflex, orthostatic], [35_to_59, 60_to_74, 75_or_over]], p: 0.03, n: 80, source: model-estimated}
      - {given: [cardiac, under_35], p: 0.45, n: 20,
         source: "model-estimated from Berecki-Gisolf 2013 (LR 2.25) and EGSYS"}
      - {given: [cardiac, [35_to_59, 60_to_74, 75_or_over]], p: 0.17, n: 20,
         source: "model-estimated from Berecki-Gisolf 2013 (LR 2.25) and EGSYS"}
  autonomic_disease:
    parents: [diagnosis]
    misreport: 0.01
    rows:
      - {given: [[epilepsy, reflex, cardiac, pnes]], p: 0.01, n: 200, source: model-estimated}
      - {given: [orthostatic], p: 0.24, n: 30, source: model-estimated}
  volume_loss:
    parents: [diagnosis]
    misreport: 0.02
    rows:
      - {given: [[epilepsy, cardiac, pnes]], p: 0.03, n: 80, source: model-estimated}
      - {given: [reflex], p: 0.07, n: 80, source: model-estimated}
      - {given: [orthostatic], p: 0.32, n: 30, source: model-estimated}
  first_episode:
    parents: [diagnosis]
    misreport: 0.05
    rows:
      - {given: [epilepsy], p: 0.35, n: 30, source: model-estimated}
      - {given: [[reflex, orthostatic]], p: 0.45, n: 30, source: model-estimated}
      - {given: [cardiac], p: 0.58, n: 30, source: model-estimated}
      - {given: [pnes], p: 0.12, n: 30, source: model-estimated}
  frequent_episodes:
    parents: [diagnosis, first_episode]
    misreport: 0.03
    rows:
      - {given: [[epilepsy, reflex, orthostatic, cardiac, pnes], present], p: 0.01, n: 80, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.35, n: 20, source: model-estimated}
      - {given: [reflex, absent], p: 0.07, n: 80, source: model-estimated}
      - {given: [orthostatic, absent], p: 0.25, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.12, n: 20, source: model-estimated}
      - {given: [pnes, absent], p: 0.72, n: 20, source: model-estimated}

  # Setting: the findings on posture go together
  upright_only:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [[epilepsy, pnes]], p: 0.06, n: 80, source: model-estimated}
      - {given: [reflex], p: 0.78, n: 30, source: model-estimated}
      - {given: [orthostatic], p: 0.92, n: 30, source: model-estimated}
      - {given: [cardiac], p: 0.42, n: 30, source: model-estimated}
  relieved_by_lying_down:
    parents: [diagnosis, upright_only]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.06, n: 80, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.02, n: 80, source: model-estimated}
      - {given: [reflex, present], p: 0.75, n: 20, source: model-estimated}
      - {given: [reflex, absent], p: 0.45, n: 20, source: model-estimated}
      - {given: [orthostatic, present], p: 0.88, n: 20, source: model-estimated}
      - {given: [orthostatic, absent], p: 0.60, n: 20, source: model-estimated}
      - {given: [cardiac, present], p: 0.25, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.10, n: 20, source: model-estimated}
      - {given: [pnes, present], p: 0.15, n: 20, source: model-estimated}
      - {given: [pnes, absent], p: 0.05, n: 80, source: model-estimated}
  on_standing_up:
    parents: [diagnosis, upright_only]
    misreport: 0.02
    rows:
      - {given: [[epilepsy, cardiac, pnes], present], p: 0.08, n: 80, source: model-estimated}
      - {given: [[epilepsy, cardiac, pnes], absent], p: 0.02, n: 80, source: model-estimated}
      - {given: [reflex, present], p: 0.10, n: 20, source: model-estimated}
      - {given: [reflex, absent], p: 0.04, n: 80, source: model-estimated}
      - {given: [orthostatic, present], p: 0.85, n: 20, source: "model-estimated from ESC 2018"}
      - {given: [orthostatic, absent], p: 0.55, n: 20, source: "model-estimated from ESC 2018"}
  postural_bp_drop:
    parents: [diagnosis, on_standing_up]
    misreport: 0.02
    rows:
      - {given: [[epilepsy, reflex, pnes], present], p: 0.14, n: 20, source: model-estimated}
      - {given: [[epilepsy, reflex, pnes], absent], p: 0.05, n: 80, source: model-estimated}
      - {given: [orthostatic, present], p: 0.90, n: 20, source: "model-estimated from ESC 2018"}
      - {given: [orthostatic, absent], p: 0.65, n: 20, source: "model-estimated from ESC 2018"}
      - {given: [cardiac, present], p: 0.16, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.08, n: 80, source: model-estimated}
  onset_lying_down:
    parents: [diagnosis, upright_only]
    misreport: 0.03
    rows:
      - {given: [[epilepsy, reflex, orthostatic, cardiac, pnes], present], p: 0.01, n: 80, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.20, n: 20, source: model-estimated}
      - {given: [reflex, absent], p: 0.13, n: 20, source: model-estimated}
      - {given: [orthostatic, absent], p: 0.05, n: 80, source: model-estimated}
      - {given: [cardiac, absent], p: 0.27, n: 20,
         source: "model-estimated from Berecki-Gisolf 2013 (LR 1.66) and EGSYS"}
      - {given: [pnes, absent], p: 0.28, n: 20, source: model-estimated}
  onset_from_sleep:
    parents: [diagnosis]
    misreport: 0.04
    rows:
      - {given: [epilepsy], p: 0.35, n: 30, source: "Avbersek & Sisodiya 2010 (31-59% of events)"}
      - {given: [[reflex, orthostatic]], p: 0.005, n: 80, source: model-estimated}
      - {given: [cardiac], p: 0.08, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.05, n: 80, source: "Avbersek & Sisodiya 2010 (0% on EEG), raised for apparent sleep"}
  situational_trigger:
    parents: [diagnosis]
    misreport: 0.05
    rows:
      - {given: [epilepsy], p: 0.04, n: 80, source: model-estimated}
      - {given: [reflex], p: 0.68, n: 30, source: model-estimated}
      - {given: [orthostatic], p: 0.22, n: 30, source: model-estimated}
      - {given: [cardiac], p: 0.08, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.10, n: 30, source: model-estimated}
  emotional_trigger:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.10, n: 30, source: model-estimated}
      - {given: [cardiac], p: 0.15, n: 30, source: model-estimated}
      - {given: [reflex], p: 0.30, n: 30, source: model-estimated}
      - {given: [orthostatic], p: 0.03, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.55, n: 30, source: model-estimated}
  neck_pressure_trigger:
    parents: [diagnosis]
    rows:
      - {given: [[epilepsy, orthostatic, cardiac, pnes]], p: 0.004, n: 200, source: model-estimated}
      - {given: [reflex], p: 0.07, n: 80, source: model-estimated}

  # Before: the signs of a coming faint go together, as do those of panic, of an aura, and of the heart and lungs
  no_warning:
    parents: [diagnosis]
    misreport: 0.05
    rows:
      - {given: [epilepsy], p: 0.48, n: 30, source: model-estimated}
      - {given: [reflex], p: 0.15, n: 30, source: model-estimated}
      - {given: [orthostatic], p: 0.22, n: 30, source: model-estimated}
      - {given: [cardiac], p: 0.62, n: 30,
         source: "model-estimated from Berecki-Gisolf 2013 (LR 0.58 for a long prodrome)"}
      - {given: [pnes], p: 0.30, n: 30, source: model-estimated}
  lightheadedness:
    parents: [diagnosis, no_warning]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.06, n: 80,
         source: "Emergency Medicine Cases 172, secondary (23%); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.38, n: 20,
         source: "Emergency Medicine Cases 172, secondary (23%); link model-estimated"}
      - {given: [[reflex, orthostatic], present], p: 0.25, n: 20,
         source: "Emergency Medicine Cases 172, secondary (86%); link model-estimated"}
      - {given: [[reflex, orthostatic], absent], p: 0.92, n: 20,
         source: "Emergency Medicine Cases 172, secondary (86%); link model-estimated"}
      - {given: [cardiac, present], p: 0.15, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.72, n: 20, source: model-estimated}
      - {given: [pnes, present], p: 0.25, n: 20, source: "Seizure 2018 meta-analysis (68%); link model-estimated"}
      - {given: [pnes, absent], p: 0.84, n: 20, source: "Seizure 2018 meta-analysis (68%); link model-estimated"}
  sweating:
    parents: [diagnosis, lightheadedness]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.12, n: 20, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.04, n: 80, source: model-estimated}
      - {given: [reflex, present], p: 0.66, n: 20, source: model-estimated}
      - {given: [reflex, absent], p: 0.28, n: 20, source: model-estimated}
      - {given: [[orthostatic, pnes], present], p: 0.32, n: 20, source: model-estimated}
      - {given: [[orthostatic, pnes], absent], p: 0.11, n: 20, source: model-estimated}
      - {given: [cardiac, present], p: 0.38, n: 20, source: "model-estimated from Berecki-Gisolf 2013 (LR 0.61)"}
      - {given: [cardiac, absent], p: 0.16, n: 20, source: "model-estimated from Berecki-Gisolf 2013 (LR 0.61)"}
  nausea:
    parents: [diagnosis, sweating]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.25, n: 20, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.08, n: 80, source: model-estimated}
      - {given: [reflex, present], p: 0.62, n: 20, source: model-estimated}
      - {given: [reflex, absent], p: 0.28, n: 20, source: model-estimated}
      - {given: [[orthostatic, pnes], present], p: 0.34, n: 20, source: model-estimated}
      - {given: [[orthostatic, pnes], absent], p: 0.13, n: 20, source: model-estimated}
      - {given: [cardiac, present], p: 0.30, n: 20, source: "model-estimated from Berecki-Gisolf 2013 (LR 0.45)"}
      - {given: [cardiac, absent], p: 0.10, n: 20, source: "model-estimated from Berecki-Gisolf 2013 (LR 0.45)"}
  pallor:
    parents: [diagnosis, sweating]
    misreport: 0.08
    rows:
      - {given: [[epilepsy, pnes], present], p: 0.26, n: 20, source: model-estimated}
      - {given: [[epilepsy, pnes], absent], p: 0.09, n: 20, source: model-estimated}
      - {given: [reflex, present], p: 0.86, n: 20, source: model-estimated}
      - {given: [reflex, absent], p: 0.64, n: 20, source: model-estimated}
      - {given: [[orthostatic, cardiac], present], p: 0.76, n: 20, source: model-estimated}
      - {given: [[orthostatic, cardiac], absent], p: 0.54, n: 20, source: model-estimated}
  panic_symptoms:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.28, n: 40, source: "Rawlings 2017 (29% of epilepsy and syncope together)"}
      - {given: [*syncope], p: 0.28, n: 40, source: "Rawlings 2017 (29% of epilepsy and syncope together)"}
      - {given: [pnes], p: 0.71, n: 50, source: "Rawlings 2017 (71%)"}
  palpitations:
    parents: [diagnosis, panic_symptoms]
    misreport: 0.05
    rows:
      - {given: [epilepsy, present], p: 0.22, n: 20, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.05, n: 80, source: model-estimated}
      - {given: [[reflex, orthostatic], present], p: 0.38, n: 20, source: model-estimated}
      - {given: [[reflex, orthostatic], absent], p: 0.13, n: 20, source: model-estimated}
      - {given: [cardiac, present], p: 0.55, n: 20,
         source: "model-estimated from Berecki-Gisolf 2013 (LR 0.74) and EGSYS (+4)"}
      - {given: [cardiac, absent], p: 0.30, n: 20,
         source: "model-estimated from Berecki-Gisolf 2013 (LR 0.74) and EGSYS (+4)"}
      - {given: [pnes, present], p: 0.56, n: 20, source: model-estimated}
      - {given: [pnes, absent], p: 0.20, n: 20, source: model-estimated}
  hyperventilation:
    parents: [diagnosis, panic_symptoms]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.10, n: 20, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.02, n: 80, source: model-estimated}
      - {given: [*syncope, present], p: 0.20, n: 20, source: model-estimated}
      - {given: [*syncope, absent], p: 0.05, n: 80, source: model-estimated}
      - {given: [pnes, present], p: 0.44, n: 20, source: "Seizure 2018 (15-46%); link model-estimated"}
      - {given: [pnes, absent], p: 0.14, n: 20, source: "Seizure 2018 (15-46%); link model-estimated"}
  deja_vu:
    parents: [diagnosis]
    misreport: 0.04
    rows:
      - {given: [epilepsy], p: 0.28, n: 30, source: model-estimated}
      - {given: [*syncope], p: 0.015, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.06, n: 80, source: model-estimated}
  other_aura:
    parents: [diagnosis, deja_vu]
    misreport: 0.04
    rows:
      - {given: [epilepsy, present], p: 0.55, n: 20, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.28, n: 20, source: model-estimated}
      - {given: [*syncope, present], p: 0.15, n: 20, source: model-estimated}
      - {given: [*syncope, absent], p: 0.02, n: 80, source: model-estimated}
      - {given: [pnes, present], p: 0.35, n: 20, source: model-estimated}
      - {given: [pnes, absent], p: 0.10, n: 20, source: model-estimated}
  new_breathlessness:
    parents: [diagnosis]
    misreport: 0.02
    rows:
      - {given: [epilepsy], p: 0.02, n: 80, source: model-estimated}
      - {given: [[reflex, orthostatic]], p: 0.045, n: 80, source: model-estimated}
      - {given: [cardiac], p: 0.23, n: 30, source: "model-estimated from Albassam 2019 (LR 3.5)"}
      - {given: [pnes], p: 0.05, n: 80, source: model-estimated}
  chest_pain:
    parents: [diagnosis, new_breathlessness]
    misreport: 0.02
    rows:
      - {given: [epilepsy, present], p: 0.15, n: 20, source: model-estimated}
      - {given: [epilepsy, absent], p: 0.015, n: 80, source: model-estimated}
      - {given: [[reflex, orthostatic], present], p: 0.20, n: 20, source: model-estimated}
      - {given: [[reflex, orthostatic], absent], p: 0.03, n: 80, source: model-estimated}
      - {given: [cardiac, present], p: 0.38, n: 20, source: "model-estimated from Albassam 2019 (LR 3.4-3.8)"}
      - {given: [cardiac, absent], p: 0.14, n: 20, source: "model-estimated from Albassam 2019 (LR 3.4-3.8)"}
      - {given: [pnes, present], p: 0.20, n: 20, source: model-estimated}
      - {given: [pnes, absent], p: 0.04, n: 80, source: model-estimated}
  oxygen_saturation:
    states: [under_92, 92_or_over]
    parents: [diagnosis, new_breathlessness]
    rows:
      - {given: [epilepsy, present], p: [0.25, 0.75], n: 20, source: model-estimated}
      - {given: [epilepsy, absent], p: [0.06, 0.94], n: 80, source: model-estimated}
      - {given: [[reflex, orthostatic, pnes], present], p: [0.12, 0.88], n: 20, source: model-estimated}
      - {given: [[reflex, orthostatic, pnes], absent], p: [0.015, 0.985], n: 200, source: model-estimated}
      - {given: [cardiac, present], p: [0.40, 0.60], n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: [0.05, 0.95], n: 80, source: model-estimated}
  embolism_risk:
    parents: [diagnosis, new_breathlessness]
    misreport: 0.01
    rows:
      - {given: [[epilepsy, reflex, pnes], present], p: 0.06, n: 80, source: model-estimated}
      - {given: [[epilepsy, reflex, pnes], absent], p: 0.025, n: 80, source: model-estimated}
      - {given: [orthostatic, present], p: 0.10, n: 20, source: model-estimated}
      - {given: [orthostatic, absent], p: 0.05, n: 80, source: model-estimated}
      - {given: [cardiac, present], p: 0.25, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.04, n: 80, source: model-estimated}

  # During: the motor signs of a functional seizure go together, as do those of a convulsion. Stiffening and brief
  # jerks are common in every kind of syncope, and a long arrest of the circulation can cause a convulsion.
  eyes_closed:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.08, n: 80, source: "Brigo 2013, Epilepsy Res (10.5%); Chung 2006 (4/156)"}
      - {given: [*syncope], p: 0.10, n: 25, source: "Tannemaat 2013 (7% on video), shrunk"}
      - {given: [pnes], p: 0.74, n: 80, source: "Brigo 2013, Epilepsy Res (58%); Chung 2006 (50/52)"}
  tonic_posture:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.72, n: 20, source: "Shmuely 2018 (100% of convulsions), secondary; shrunk"}
      - {given: [*syncope], p: 0.28, n: 20, source: "Shmuely 2018 (42/65 on video), shrunk for witnesses"}
      - {given: [pnes], p: 0.28, n: 30, source: model-estimated}
  head_turning:
    parents: [diagnosis, tonic_posture]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.48, n: 20, source: "Emergency Medicine Cases 172 (43%); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.30, n: 20, source: "Emergency Medicine Cases 172 (43%); link model-estimated"}
      - {given: [*syncope, present], p: 0.06, n: 20, source: "Emergency Medicine Cases 172 (3%); link model-estimated"}
      - {given: [*syncope, absent], p: 0.02, n: 20, source: "Emergency Medicine Cases 172 (3%); link model-estimated"}
      - {given: [pnes, present], p: 0.14, n: 20, source: model-estimated}
      - {given: [pnes, absent], p: 0.06, n: 80, source: model-estimated}
  prolonged_jerking:
    parents: [diagnosis, tonic_posture]
    misreport: 0.05
    rows:
      - {given: [epilepsy, present], p: 0.82, n: 20, source: "Shmuely 2018 (median 48 jerks); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.48, n: 20, source: "Shmuely 2018 (median 48 jerks); link model-estimated"}
      - {given: [[reflex, orthostatic], present], p: 0.04, n: 80,
         source: "Shmuely 2018 (median 2 jerks); link model-estimated"}
      - {given: [[reflex, orthostatic], absent], p: 0.01, n: 80,
         source: "Shmuely 2018 (median 2 jerks); link model-estimated"}
      - {given: [cardiac, present], p: 0.14, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.03, n: 80, source: model-estimated}
      - {given: [pnes, present], p: 0.64, n: 20, source: model-estimated}
      - {given: [pnes, absent], p: 0.48, n: 20, source: model-estimated}
  automatisms:
    parents: [diagnosis]
    misreport: 0.04
    rows:
      - {given: [epilepsy], p: 0.42, n: 30, source: model-estimated}
      - {given: [*syncope], p: 0.03, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.07, n: 80, source: model-estimated}
  cyanosis:
    parents: [diagnosis]
    misreport: 0.02
    rows:
      - {given: [epilepsy], p: 0.25, n: 30, source: model-estimated}
      - {given: [[reflex, orthostatic, pnes]], p: 0.015, n: 80, source: model-estimated}
      - {given: [cardiac], p: 0.17, n: 30, source: "model-estimated from Albassam 2019 (LR 6.2)"}
  loss_of_tone:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.08, n: 20, source: "Shmuely 2018 (0/50, convulsions only), shrunk"}
      - {given: [*syncope], p: 0.88, n: 30, source: "Shmuely 2018 (65/65 on video), shrunk"}
      - {given: [pnes], p: 0.32, n: 30, source: model-estimated}
  fluctuating_course:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.05, n: 40, source: "Avbersek & Sisodiya 2010 (0-4%), shrunk"}
      - {given: [*syncope], p: 0.02, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.68, n: 40, source: "Avbersek & Sisodiya 2010 (47-88%), shrunk"}
  asynchronous_movements:
    parents: [diagnosis, fluctuating_course]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.16, n: 20, source: "Avbersek & Sisodiya 2010 (0-7%); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.05, n: 20, source: "Avbersek & Sisodiya 2010 (0-7%); link model-estimated"}
      - {given: [*syncope, present], p: 0.16, n: 20, source: model-estimated}
      - {given: [*syncope, absent], p: 0.06, n: 80, source: model-estimated}
      - {given: [pnes, present], p: 0.62, n: 20, source: "Avbersek & Sisodiya 2010 (9-96%); link model-estimated"}
      - {given: [pnes, absent], p: 0.32, n: 20, source: "Avbersek & Sisodiya 2010 (9-96%); link model-estimated"}
  side_to_side_movement:
    parents: [diagnosis, asynchronous_movements]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.12, n: 20, source: "Avbersek & Sisodiya 2010 (0-8%); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.03, n: 20, source: "Avbersek & Sisodiya 2010 (0-8%); link model-estimated"}
      - {given: [*syncope, present], p: 0.06, n: 80, source: model-estimated}
      - {given: [*syncope, absent], p: 0.01, n: 80, source: model-estimated}
      - {given: [pnes, present], p: 0.50, n: 20, source: "Avbersek & Sisodiya 2010 (15-63%); link model-estimated"}
      - {given: [pnes, absent], p: 0.22, n: 20, source: "Avbersek & Sisodiya 2010 (15-63%); link model-estimated"}
  pelvic_thrusting:
    parents: [diagnosis, asynchronous_movements]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.10, n: 20, source: "Avbersek & Sisodiya 2010 (0-8%); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.03, n: 20, source: "Avbersek & Sisodiya 2010 (0-8%); link model-estimated"}
      - {given: [*syncope, present], p: 0.03, n: 80, source: model-estimated}
      - {given: [*syncope, absent], p: 0.01, n: 80, source: model-estimated}
      - {given: [pnes, present], p: 0.32, n: 20, source: "Avbersek & Sisodiya 2010 (1-44%); link model-estimated"}
      - {given: [pnes, absent], p: 0.12, n: 20, source: "Avbersek & Sisodiya 2010 (1-44%); link model-estimated"}
  ictal_crying:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.01, n: 40, source: "Avbersek & Sisodiya 2010 (0%)"}
      - {given: [*syncope], p: 0.01, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.15, n: 40, source: "Avbersek & Sisodiya 2010 (4-37%)"}
  over_two_minutes:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.22, n: 30,
         source: "model-estimated from Seneviratne 2017 (mean 48 s), raised for witnesses"}
      - {given: [[reflex, orthostatic]], p: 0.05, n: 80, source: "model-estimated from Tannemaat 2013 (median 20 s)"}
      - {given: [cardiac], p: 0.10, n: 30, source: model-estimated}
      - {given: [pnes], p: 0.62, n: 30, source: "model-estimated from Seneviratne 2017 (mean 149 s)"}

  # After
  recalls_event:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.07, n: 40, source: "Avbersek & Sisodiya 2010 (4-10%)"}
      - {given: [*syncope], p: 0.08, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.64, n: 30, source: "Avbersek & Sisodiya 2010 (63-88%), shrunk"}
  lateral_tongue_bite:  # seen on examination, so less often misreported
    parents: [diagnosis, prolonged_jerking]
    misreport: 0.02
    rows:
      - {given: [epilepsy, present], p: 0.28, n: 50, source: "Brigo 2012, Epilepsy Behav (22%); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.10, n: 50, source: "Brigo 2012, Epilepsy Behav (22%); link model-estimated"}
      - {given: [*syncope, present], p: 0.08, n: 80,
         source: "Brigo 2012, Seizure (4% anywhere), halved; link model-estimated"}
      - {given: [*syncope, absent], p: 0.01, n: 80,
         source: "Brigo 2012, Seizure (4% anywhere), halved; link model-estimated"}
      - {given: [pnes, present], p: 0.01, n: 80, source: "Brigo 2012, Epilepsy Behav (0%); Oliva 2008 (0/18)"}
      - {given: [pnes, absent], p: 0.01, n: 80, source: "Brigo 2012, Epilepsy Behav (0%); Oliva 2008 (0/18)"}
  urinary_incontinence:
    parents: [diagnosis]
    misreport: 0.08
    rows:
      - {given: [epilepsy], p: 0.38, n: 100, source: "Brigo 2013, Seizure (38%)"}
      - {given: [*syncope], p: 0.40, n: 50, source: "Brigo 2013, Seizure (43% with pnes), shrunk"}
      - {given: [pnes], p: 0.40, n: 50, source: "Brigo 2013, Seizure (43% with syncope), shrunk"}
  postictal_confusion:
    parents: [diagnosis, prolonged_jerking]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.93, n: 25, source: "Avbersek & Sisodiya 2010 (61-100%); link model-estimated"}
      - {given: [epilepsy, absent], p: 0.70, n: 25, source: "Avbersek & Sisodiya 2010 (61-100%); link model-estimated"}
      - {given: [*syncope, present], p: 0.40, n: 25,
         source: "Hoefnagels 1991 (a fifth as often as after a seizure); link model-estimated"}
      - {given: [*syncope, absent], p: 0.14, n: 25,
         source: "Hoefnagels 1991 (a fifth as often as after a seizure); link model-estimated"}
      - {given: [pnes, present], p: 0.22, n: 20,
         source: "Avbersek & Sisodiya 2010 (12-16%), shrunk; link model-estimated"}
      - {given: [pnes, absent], p: 0.15, n: 20,
         source: "Avbersek & Sisodiya 2010 (12-16%), shrunk; link model-estimated"}
  stertorous_breathing:
    parents: [diagnosis, postictal_confusion]
    misreport: 0.08
    rows:
      - {given: [epilepsy, present], p: 0.68, n: 20, source: "Avbersek & Sisodiya 2010 (61-91%), shrunk; link model-estimated"}
      - {given: [epilepsy, absent], p: 0.35, n: 20, source: "Avbersek & Sisodiya 2010 (61-91%), shrunk; link model-estimated"}
      - {given: [*syncope, present], p: 0.10, n: 20, source: model-estimated}
      - {given: [*syncope, absent], p: 0.03, n: 80, source: model-estimated}
      - {given: [pnes, present], p: 0.05, n: 20, source: "Avbersek & Sisodiya 2010 (0%), shrunk; link model-estimated"}
      - {given: [pnes, absent], p: 0.02, n: 20, source: "Avbersek & Sisodiya 2010 (0%), shrunk; link model-estimated"}
  not_recovered:
    parents: [diagnosis]
    misreport: 0.02
    rows:
      - {given: [epilepsy], p: 0.15, n: 30, source: model-estimated}
      - {given: [*syncope], p: 0.035, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.07, n: 80, source: model-estimated}

  # Examination and tests
  focal_neurological_sign:
    parents: [diagnosis]
    rows:
      - {given: [epilepsy], p: 0.13, n: 30, source: model-estimated}
      - {given: [*syncope], p: 0.015, n: 200, source: model-estimated}
      - {given: [pnes], p: 0.05, n: 80, source: model-estimated}
  intoxication_or_withdrawal:
    parents: [diagnosis]
    misreport: 0.01
    rows:
      - {given: [epilepsy], p: 0.09, n: 30, source: model-estimated}
      - {given: [*syncope], p: 0.025, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.025, n: 80, source: model-estimated}
  systolic_bp:
    states: [under_90, 90_to_180, over_180]
    parents: [diagnosis]
    rows:
      - {given: [[epilepsy, pnes]], p: [0.005, 0.955, 0.04], n: 200, source: model-estimated}
      - {given: [reflex], p: [0.04, 0.935, 0.025], n: 80, source: model-estimated}
      - {given: [orthostatic], p: [0.17, 0.78, 0.05], n: 80, source: model-estimated}
      - {given: [cardiac], p: [0.13, 0.81, 0.06], n: 80, source: model-estimated}
  heart_rate:
    states: [under_40, 40_to_49, 50_to_100, 101_to_149, 150_or_over]
    parents: [diagnosis]
    rows:
      - {given: [epilepsy], p: [0.003, 0.01, 0.77, 0.21, 0.007], n: 200, source: model-estimated}
      - {given: [reflex], p: [0.006, 0.04, 0.907, 0.045, 0.002], n: 200, source: model-estimated}
      - {given: [orthostatic], p: [0.003, 0.015, 0.76, 0.215, 0.007], n: 200, source: model-estimated}
      - {given: [cardiac], p: [0.10, 0.08, 0.59, 0.16, 0.07], n: 80, source: model-estimated}
      - {given: [pnes], p: [0.002, 0.01, 0.865, 0.12, 0.003], n: 200, source: model-estimated}
  heart_murmur:
    parents: [diagnosis]
    misreport: 0.02
    rows:
      - {given: [[epilepsy, reflex, pnes]], p: 0.025, n: 80, source: model-estimated}
      - {given: [orthostatic], p: 0.05, n: 80, source: model-estimated}
      - {given: [cardiac], p: 0.30, n: 30, source: model-estimated}
  bleeding:
    parents: [diagnosis]
    rows:
      - {given: [[epilepsy, cardiac, pnes]], p: 0.008, n: 200, source: model-estimated}
      - {given: [reflex], p: 0.015, n: 200, source: model-estimated}
      - {given: [orthostatic], p: 0.14, n: 30, source: model-estimated}
  troponin_raised:
    parents: [diagnosis, chest_pain]
    misreport: 0.01
    rows:
      - {given: [[epilepsy, orthostatic], present], p: 0.15, n: 20, source: model-estimated}
      - {given: [[epilepsy, orthostatic], absent], p: 0.055, n: 80, source: model-estimated}
      - {given: [[reflex, pnes], present], p: 0.06, n: 80, source: model-estimated}
      - {given: [[reflex, pnes], absent], p: 0.02, n: 80, source: model-estimated}
      - {given: [cardiac, present], p: 0.60, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.27, n: 20, source: model-estimated}
  eeg_epileptiform:  # a routine EEG between episodes; a normal one does not exclude epilepsy
    parents: [diagnosis]
    misreport: 0.02
    rows:
      - {given: [epilepsy], p: 0.45, n: 30, source: model-estimated}
      - {given: [*syncope], p: 0.01, n: 80, source: model-estimated}
      - {given: [pnes], p: 0.03, n: 80, source: model-estimated}

  # The ECG. A specific finding is almost never seen in a normal ECG, so it implies an abnormal one.
  abnormal_ecg:
    parents: [diagnosis]
    misreport: 0.02
    rows:
      - {given: [[epilepsy, reflex]], p: 0.10, n: 30, source: model-estimated}
      - {given: [orthostatic], p: 0.20, n: 30, source: model-estimated}
      - {given: [cardiac], p: 0.78, n: 30,
         source: "model-estimated from Albassam 2019 (LR 0.20 without it or heart disease)"}
      - {given: [pnes], p: 0.06, n: 80, source: model-estimated}
  ecg_conduction_block:
    parents: [diagnosis, abnormal_ecg]
    rows:
      - {given: [[epilepsy, reflex, orthostatic, pnes], present], p: 0.10, n: 60, source: model-estimated}
      - {given: [cardiac, present], p: 0.38, n: 40, source: model-estimated}
      - {given: [[epilepsy, reflex, orthostatic, cardiac, pnes], absent], p: 0.002, n: 1000, source: model-estimated}
  ecg_arrhythmia:
    parents: [diagnosis, abnormal_ecg]
    rows:
      - {given: [[epilepsy, reflex, orthostatic, pnes], present], p: 0.12, n: 60, source: model-estimated}
      - {given: [cardiac, present], p: 0.30, n: 40, source: "model-estimated from Albassam 2019 (LR 7.3 for past AF)"}
      - {given: [[epilepsy, reflex, orthostatic, cardiac, pnes], absent], p: 0.002, n: 1000, source: model-estimated}
  ecg_ischaemia:
    parents: [diagnosis, abnormal_ecg]
    rows:
      - {given: [[epilepsy, reflex, orthostatic, pnes], present], p: 0.08, n: 80, source: model-estimated}
      - {given: [cardiac, present], p: 0.22, n: 40, source: model-estimated}
      - {given: [[epilepsy, reflex, orthostatic, cardiac, pnes], absent], p: 0.002, n: 1000, source: model-estimated}
  ecg_inherited_pattern:
    parents: [diagnosis, abnormal_ecg]
    rows:
      - {given: [[epilepsy, reflex, orthostatic, pnes], present], p: 0.025, n: 200, source: model-estimated}
      - {given: [cardiac, present], p: 0.28, n: 40, source: model-estimated}
      - {given: [[epilepsy, reflex, orthostatic, cardiac, pnes], absent], p: 0.002, n: 1000, source: model-estimated}
  qtc:
    states: [up_to_460, 461_to_499, 500_or_over]
    parents: [diagnosis, ecg_inherited_pattern]
    rows:
      - {given: [[epilepsy, reflex, orthostatic, cardiac, pnes], present], p: [0.40, 0.20, 0.40], n: 20,
         source: model-estimated}
      - {given: [[epilepsy, reflex, orthostatic, pnes], absent], p: [0.953, 0.045, 0.002], n: 200,
         source: model-estimated}
      - {given: [cardiac, absent], p: [0.84, 0.11, 0.05], n: 80, source: model-estimated}
  qt_prolonging_drug:
    parents: [diagnosis, ecg_inherited_pattern]
    misreport: 0.01
    rows:
      - {given: [[epilepsy, reflex, orthostatic, pnes], present], p: 0.30, n: 20, source: model-estimated}
      - {given: [[epilepsy, reflex, orthostatic, pnes], absent], p: 0.04, n: 80, source: model-estimated}
      - {given: [cardiac, present], p: 0.30, n: 20, source: model-estimated}
      - {given: [cardiac, absent], p: 0.09, n: 20, source: model-estimated}
