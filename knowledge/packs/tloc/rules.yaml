# Guideline knowledge beside the network. docs/rules.md describes the format, and docs/tloc.md these rules.
# NICE CG109 and ESC 2018 are taken from published summaries, and the scores' points from abstracts or second-hand.
# Matching their items to this pack's findings is model-estimated, as is each rule whose source is "argxai" (the
# project's own) or begins with "cf." (modelled on that source, and not checked against its text). None of it is
# clinically validated.
#
# `known(x) and x` is false while x is unknown, so a rule neither waits for x nor has `next` ask for it.
format: 1

terms:
  prodrome: any(lightheadedness, sweating, nausea)
  provoked: any(situational_trigger, emotional_trigger)
  convulsion: prolonged_jerking and (postictal_confusion or lateral_tongue_bite)
  seizure_sign: any(prolonged_jerking, lateral_tongue_bite, head_turning, postictal_confusion, automatisms)
  seizure_reported: top(epilepsy) or (known(seizure_sign) and seizure_sign)
  older_without_prodrome: >-
    age > 65 and ((no_warning and (known(no_warning) or unknown(prodrome))) or (known(prodrome) and not prodrome))

  # Patterns that explain a minor warning sign. Each must be reported, and is never assumed.
  faint_pattern: (provoked or on_standing_up) and (prodrome or relieved_by_lying_down)
  typical_faint: known(faint_pattern) and faint_pattern and not top(cardiac)
  benign_setting: any(situational_trigger, neck_pressure_trigger, on_standing_up)
  setting_reported: known(benign_setting) and benign_setting
  older_without_prodrome_reported: known(older_without_prodrome) and older_without_prodrome
  clearly_functional: probability(pnes) > 90%

  # A specific finding makes the ECG abnormal, and shows that one was recorded.
  ecg_finding: >-
    any(ecg_conduction_block, ecg_arrhythmia, ecg_ischaemia, ecg_inherited_pattern, qtc > 460, qtc <= 340,
        qrs_duration > 130)
  ecg_finding_reported: known(ecg_finding) and ecg_finding
  ecg_is_abnormal: abnormal_ecg or ecg_finding_reported
  ecg_needs_detail: known(abnormal_ecg) and abnormal_ecg
  ecg_is_screened: >-
    known(ecg_conduction_block) and known(ecg_arrhythmia) and known(ecg_ischaemia) and known(ecg_inherited_pattern)
  ecg_is_recorded: >-
    any(known(abnormal_ecg), known(ecg_conduction_block), known(ecg_arrhythmia), known(ecg_ischaemia),
        known(ecg_inherited_pattern), known(qtc), known(qrs_duration), known(qrs_axis))

  # The cardiac warning signs of the history and examination.
  major_sign: >-
    any(heart_failure, during_exertion, family_sudden_death, new_breathlessness, heart_murmur, chest_pain,
        heart_disease)
  warning_sign: any(major_sign, palpitations, onset_lying_down, older_without_prodrome)
  cardiac_sign: any(ecg_is_abnormal, major_sign, troponin_raised, heart_rate < 40, heart_rate >= 150)
  high_risk_sign: any(during_exertion, heart_murmur, heart_failure, family_sudden_death, ecg_finding_reported)
  other_danger: >-
    any(severe_headache, abdominal_or_back_pain, bleeding, focal_neurological_sign, not_recovered,
        intoxication_or_withdrawal, embolism_risk, systolic_bp < 90, heart_rate > 130, oxygen_saturation < 92,
        temperature >= 38, glucose < 3.9)
  alarming: any(major_sign, other_danger, top(cardiac), probability(cardiac) >= 30%, palpitations and not typical_faint)
  ecg_is_urgent: known(alarming) and alarming
  screen_is_clear: known(warning_sign) and not warning_sign and not ecg_is_urgent
  embolism_sign: any(new_breathlessness, chest_pain, oxygen_saturation < 94, heart_rate > 100)
  thrombotic_risk: any(embolism_risk, known_cancer, pregnancy)
  heart_explains: any(heart_murmur, heart_failure, ecg_finding)
  severe_fever: >-
    temperature >= 40 or
    (temperature >= 38 and any(seizure_reported, severe_headache, not_recovered, systolic_bp <= 100, heart_rate > 130))
  explanation: any(benign_setting, provoked, prodrome, postural_bp_drop, cardiac_sign, other_danger)
  explanation_reported: known(explanation) and explanation
  eclampsia_sign: any(seizure_reported, severe_headache, systolic_bp >= 140)
  may_be_pregnant: pregnancy or (unknown(pregnancy) and known(female) and female and age >= 12 and age <= 50)

  # Patterns in which a sign of an emergency follows from a seizure or a fall, and signals no other cause.
  seizure_in_known_epilepsy: top(epilepsy) and known(known_epilepsy) and known_epilepsy
  motor_sign: any(prolonged_jerking, lateral_tongue_bite, head_turning)
  motor_seizure: top(epilepsy) and known(motor_sign) and motor_sign
  is_neurologically_intact: not any(not_recovered, focal_neurological_sign)
  head_injury_risk: any(age >= 65, seizure_reported, severe_headache, intoxication_or_withdrawal, bleeding)
  minor_head_injury: >-
    known(is_neurologically_intact) and is_neurologically_intact and known(age)
    and not (known(head_injury_risk) and head_injury_risk)

  # Collapses that only look like a loss of consciousness.
  cataplexy_pattern: emotional_trigger and loss_of_tone and recalls_event
  functional_sign: >-
    any(asynchronous_movements, side_to_side_movement, pelvic_thrusting, fluctuating_course, ictal_crying,
        over_two_minutes, prolonged_jerking, panic_symptoms)
  drop_attack_pattern: no_warning and recalls_event

scores:
  sheldon:
    - {if: lateral_tongue_bite, points: 2}
    - {if: deja_vu, points: 1}
    - {if: emotional_trigger, points: 1}
    - {if: head_turning, points: 1}
    - {if: postictal_confusion, points: 1}
    - {if: tonic_posture or prolonged_jerking or not recalls_event, points: 1}
    - {if: lightheadedness, points: -2}
    - {if: sweating, points: -2}
    - {if: upright_only, points: -2}  # the score asks about long sitting or standing
  egsys:
    - {if: palpitations, points: 4}
    - {if: "any(ecg_is_abnormal, heart_disease, heart_failure)", points: 3}
    - {if: during_exertion, points: 3}
    - {if: onset_lying_down, points: 2}
    - {if: nausea, points: -1}
    - {if: provoked, points: -1}
  canadian:  # the Canadian Syncope Risk Score
    - {if: provoked, points: -1}
    - {if: heart_disease or heart_failure, points: 1}
    - {if: systolic_bp < 90 or systolic_bp > 180, points: 2}
    - {if: troponin_raised, points: 2}
    - {if: (qrs_axis < -30 or qrs_axis > 100) and (known(qrs_axis) or ecg_is_abnormal), points: 1}
    - {if: qrs_duration > 130 and (known(qrs_duration) or ecg_is_abnormal), points: 1}
    - {if: qtc > 480 and (known(qtc) or ecg_is_abnormal), points: 2}
    # The score asks for the clinician's diagnosis. The model's likeliest kind of syncope stands in for it.
    - {if: top(reflex), points: -2}
    - {if: top(cardiac), points: 2}

alerts:
  # The heart.
  cardiac_emergency:
    severity: emergency
    group: cardiac_danger
    says: {en: a life-threatening cardiac cause is possible, de: eine lebensbedrohliche kardiale Ursache ist möglich}
    action: {en: monitor the ECG and assess in hospital now, de: sofort EKG-Überwachung und Abklärung in der Klinik}
    patient: &call_now {en: call the emergency number now, de: wählen Sie jetzt den Notruf}
  acute_chest_pain:
    severity: emergency
    group: cardiac_danger
    says:
      en: infarction, dissection or embolism is possible
      de: Infarkt, Dissektion oder Embolie sind möglich
    action:
      en: exclude infarction, aortic dissection and pulmonary embolism now
      de: sofort Infarkt, Aortendissektion und Lungenembolie ausschließen
    patient: *call_now
  cardiac_assessment:
    severity: urgent
    group: cardiac_danger
    says: {en: a cardiac red flag is present, de: ein kardiales Warnzeichen liegt vor}
    action: {en: cardiovascular assessment within 24 hours, de: kardiologische Abklärung innerhalb von 24 Stunden}
    patient:
      en: have your heart checked by a doctor within 24 hours
      de: lassen Sie Ihr Herz innerhalb von 24 Stunden ärztlich untersuchen

  # The circulation.
  haemorrhage:
    severity: emergency
    group: circulation
    other_cause: true
    says: {en: blood loss may be the cause, de: ein Blutverlust kann die Ursache sein}
    action:
      en: check haemoglobin, cross-match and find the bleeding now
      de: sofort Hämoglobin und Kreuzblut abnehmen und die Blutungsquelle suchen
    patient: *call_now
  aortic_emergency:
    severity: emergency
    group: circulation
    other_cause: true
    says:
      en: an aneurysm, a dissection or internal bleeding is possible
      de: Aneurysma, Dissektion oder innere Blutung sind möglich
    action:
      en: image now for a ruptured aneurysm, dissection or internal bleeding
      de: sofort Bildgebung zum Ausschluss von Aneurysmaruptur, Dissektion und innerer Blutung
    patient: *call_now
  ectopic_pregnancy:
    severity: emergency
    group: circulation
    other_cause: true
    says: {en: an ectopic pregnancy is possible, de: eine Extrauteringravidität ist möglich}
    action:
      en: exclude an ectopic pregnancy now, by hCG and ultrasound
      de: sofort eine Extrauteringravidität mit hCG und Sonografie ausschließen
    patient: *call_now
  pulmonary_embolism:
    severity: emergency
    group: circulation
    other_cause: true
    says: {en: a pulmonary embolism is possible, de: eine Lungenembolie ist möglich}
    action: {en: investigate for pulmonary embolism now, de: sofort auf eine Lungenembolie untersuchen}
    patient: *call_now
  unstable_vital_signs:
    severity: emergency
    group: circulation
    says: {en: a vital sign is critical, de: ein Vitalparameter ist kritisch}
    action: {en: stabilise and monitor the patient now, de: sofort stabilisieren und überwachen}
    patient: *call_now
  embolism_assessment:
    severity: urgent
    group: circulation
    says: {en: a pulmonary embolism should be considered, de: eine Lungenembolie ist zu erwägen}
    action: {en: assess for pulmonary embolism today, de: noch heute die Wahrscheinlichkeit einer Lungenembolie prüfen}
    patient: &see_doctor_today {en: see a doctor today, de: lassen Sie sich noch heute ärztlich untersuchen}
  pregnancy_assessment:
    severity: urgent
    group: circulation
    says: {en: a complication of pregnancy should be considered, de: eine Schwangerschaftskomplikation ist zu erwägen}
    action: {en: obstetric assessment today, de: noch heute gynäkologisch abklären}
    patient: *see_doctor_today
  abnormal_vital_signs:
    severity: urgent
    group: circulation
    says: {en: a vital sign is abnormal, de: ein Vitalparameter ist auffällig}
    action:
      en: repeat the vital signs and find the cause today
      de: Vitalparameter kontrollieren und die Ursache noch heute klären
    patient: *see_doctor_today

  # The brain.
  intracranial_emergency:
    severity: emergency
    group: brain
    other_cause: true
    says: {en: an intracranial cause is possible, de: eine intrakranielle Ursache ist möglich}
    action:
      en: image the brain now for subarachnoid haemorrhage, stroke or a mass
      de: sofort zerebrale Bildgebung zum Ausschluss von Subarachnoidalblutung, Schlaganfall und Raumforderung
    patient: *call_now
  seizure_with_deficit:
    severity: emergency
    group: brain
    admits: [epilepsy]
    says: &structural_cause
      en: the seizure may have a structural cause
      de: der Anfall kann eine strukturelle Ursache haben
    action:
      en: image the brain now for a stroke, a bleed or a mass
      de: sofort zerebrale Bildgebung zum Ausschluss von Infarkt, Blutung und Raumforderung
    patient: *call_now
  continuing_seizure:
    severity: emergency
    group: brain
    admits: [epilepsy]
    says: {en: the seizure may not be over, de: der Anfall dauert womöglich an}
    action:
      en: exclude status epilepticus and a toxic or metabolic cause now
      de: sofort einen Status epilepticus und toxische oder metabolische Ursachen ausschließen
    patient: *call_now
  incomplete_recovery:
    severity: emergency
    group: brain
    other_cause: true
    says: {en: the episode may not be over, de: die Episode dauert womöglich an}
    action:
      en: assess now for a continuing seizure or a cerebral, toxic or metabolic cause
      de: sofort einen anhaltenden Anfall und zerebrale, toxische oder metabolische Ursachen abklären
    patient: *call_now
  eclampsia:
    severity: emergency
    group: brain
    other_cause: true
    says: {en: eclampsia is possible, de: eine Eklampsie ist möglich}
    action:
      en: call the obstetric team now for possible eclampsia
      de: wegen möglicher Eklampsie sofort die Geburtshilfe hinzuziehen
    patient: *call_now
  serious_infection:
    severity: emergency
    group: brain
    other_cause: true
    says: {en: a serious infection is possible, de: eine schwere Infektion ist möglich}
    action:
      en: assess now for sepsis, meningitis and encephalitis
      de: sofort auf Sepsis, Meningitis und Enzephalitis untersuchen
    patient: *call_now
  head_injury:
    severity: emergency
    group: brain
    admits: [epilepsy]
    says: &intracranial_injury {en: an intracranial injury is possible, de: eine intrakranielle Verletzung ist möglich}
    action:
      en: assess the head and neck now, and consider CT
      de: sofort Kopf und Halswirbelsäule untersuchen und ein CT erwägen
    patient: *call_now
  head_injury_assessment:
    severity: urgent
    group: brain
    says: *intracranial_injury
    action:
      en: assess the head and neck in hospital today, with CT after vomiting, amnesia or anticoagulation
      de: Kopf und Halswirbelsäule noch heute in der Klinik untersuchen, mit CT bei Erbrechen, Amnesie oder Antikoagulation
    patient: {en: have your head checked in hospital today, de: lassen Sie Ihren Kopf noch heute im Krankenhaus untersuchen}
  seizure_imaging:
    severity: urgent
    group: brain
    says: *structural_cause
    action:
      en: brain imaging and neurological assessment within 24 hours
      de: zerebrale Bildgebung und neurologische Abklärung innerhalb von 24 Stunden
    patient: *see_doctor_today
  first_seizure:
    severity: warning
    group: brain
    says: {en: a first seizure needs a specialist, de: ein erster Anfall muss fachärztlich abgeklärt werden}
    action:
      en: refer to a seizure specialist within two weeks, with no driving until then
      de: neurologische Vorstellung innerhalb von zwei Wochen, bis dahin kein Autofahren
    patient:
      en: see a neurologist within two weeks, and do not drive until then
      de: gehen Sie innerhalb von zwei Wochen in eine neurologische Praxis, und fahren Sie bis dahin nicht Auto

  cataplexy:
    severity: warning
    other_cause: true
    says: {en: cataplexy is possible, de: eine Kataplexie ist möglich}
    action:
      en: consider cataplexy, and ask about daytime sleepiness
      de: an eine Kataplexie denken und nach Tagesschläfrigkeit fragen
    patient:
      en: see a neurologist, and do not drive until then
      de: gehen Sie in eine neurologische Praxis, und fahren Sie bis dahin nicht Auto

  # Metabolism and drugs.
  hypoglycaemia:
    severity: emergency
    group: metabolic
    other_cause: true
    says: {en: hypoglycaemia may be the cause, de: eine Hypoglykämie kann die Ursache sein}
    action:
      en: give glucose now, and recheck it
      de: sofort Glukose geben und den Blutzucker kontrollieren
    patient:
      en: take sugar if you can swallow, and call the emergency number
      de: nehmen Sie Zucker zu sich, wenn Sie schlucken können, und wählen Sie den Notruf
  intoxication:
    severity: emergency
    group: metabolic
    other_cause: true
    says: {en: a substance may be the cause, de: eine Substanz kann die Ursache sein}
    action:
      en: monitor and treat for poisoning or withdrawal now
      de: sofort überwachen und Vergiftung oder Entzug behandeln
    patient: *call_now
  glucose_check:
    severity: urgent
    group: metabolic
    says: {en: the glucose may be the cause, de: der Blutzucker kann die Ursache sein}
    action: {en: check the glucose now, de: sofort den Blutzucker kontrollieren}
    patient: {en: have your blood sugar checked now, de: lassen Sie jetzt Ihren Blutzucker messen}

  # Gaps in the work-up. Without an ECG, exactly one of the first three is said.
  ecg_missing:
    severity: info
    says: &ecg_needed {en: a 12-lead ECG is needed, de: ein 12-Kanal-EKG ist nötig}
    action:
      en: "no ECG is recorded: obtain one"
      de: ein EKG fehlt und sollte nachgeholt werden
    patient: &ask_for_ecg
      en: "no heart tracing (ECG) is on record: ask your doctor for one"
      de: "eine Herzstromkurve (EKG) liegt nicht vor: Bitten Sie Ihre Ärztin oder Ihren Arzt darum"
  ecg_missing_with_warning:
    severity: info
    says: *ecg_needed
    action:
      en: "no ECG is recorded: obtain one now"
      de: ein EKG fehlt und sollte sofort nachgeholt werden
    patient:
      en: "no heart tracing (ECG) is on record: you need one now"
      de: "eine Herzstromkurve (EKG) liegt nicht vor: Sie brauchen jetzt eine"
  ecg_missing_without_warning:
    severity: info
    says: *ecg_needed
    action:
      en: "there are no cardiac warning signs, but no ECG is recorded: obtain one"
      de: kardiale Warnzeichen bestehen nicht; ein EKG fehlt jedoch und sollte nachgeholt werden
    patient: *ask_for_ecg
  ecg_unread:
    severity: info
    says: {en: the ECG has to be read, de: das EKG muss befundet werden}
    action:
      en: "the ECG is not known to be normal: read it before discharge"
      de: das EKG ist nicht als unauffällig befundet und sollte vor der Entlassung beurteilt werden
    patient:
      en: a doctor still has to read your heart tracing (ECG)
      de: Ihre Herzstromkurve (EKG) muss noch ärztlich beurteilt werden
  screen_incomplete:
    severity: info
    says:
      en: the screen for cardiac warning signs must be completed
      de: die Abfrage kardialer Warnzeichen ist zu vervollständigen
    action:
      en: "the screen for cardiac warning signs is incomplete (not recorded: {missing})"
      de: "die Abfrage kardialer Warnzeichen ist unvollständig (nicht erfasst: {missing})"
    patient:
      en: "some questions about your heart are still open: go through them with your doctor"
      de: "einige Fragen zu Ihrem Herzen sind noch offen: Gehen Sie diese mit Ihrer Ärztin oder Ihrem Arzt durch"
  emergency_screen_incomplete:
    severity: info
    says:
      en: the screen for emergencies must be completed
      de: die Abfrage von Notfallzeichen ist zu vervollständigen
    action:
      en: the screen for emergencies, such as bleeding or stroke, is incomplete
      de: Notfallzeichen, etwa einer Blutung oder eines Schlaganfalls, sind nicht vollständig erfasst
    patient:
      en: some checks for other serious causes are still open
      de: einige Untersuchungen auf andere ernste Ursachen stehen noch aus

rules:
  # The red flags of NICE CG109.
  - id: abnormal_ecg
    if: abnormal_ecg and not ecg_finding_reported
    then: alert(cardiac_assessment)
    strict: true
    source: NICE CG109
    says: {en: the ECG is abnormal, de: das EKG ist auffällig}
    patient: {en: your heart tracing (ECG) is not normal, de: Ihre Herzstromkurve (EKG) ist auffällig}
  - id: exertion
    if: during_exertion
    then: alert(cardiac_assessment)
    strict: true
    source: NICE CG109
    says: {en: consciousness was lost during exertion, de: der Bewusstseinsverlust trat unter Belastung auf}
    patient: {en: you passed out while exerting yourself, de: Sie wurden bei körperlicher Anstrengung bewusstlos}
  - id: family_history
    if: family_sudden_death
    then: alert(cardiac_assessment)
    strict: true
    source: NICE CG109
    says:
      en: there is a family history of sudden cardiac death or an inherited heart condition
      de: in der Familie gab es einen plötzlichen Herztod oder eine erbliche Herzerkrankung
    patient:
      en: a relative died suddenly of a heart problem or has an inherited heart condition
      de: in Ihrer Familie gab es einen plötzlichen Herztod oder eine erbliche Herzkrankheit
  - id: heart_failure
    if: heart_failure
    then: alert(cardiac_assessment)
    strict: true
    source: NICE CG109
    says: {en: the patient has heart failure, de: es besteht eine Herzinsuffizienz}
    patient: {en: you have a weak heart (heart failure), de: Sie haben eine Herzschwäche}
  - id: heart_murmur
    if: heart_murmur
    then: alert(cardiac_assessment)
    strict: true
    source: NICE CG109
    says: {en: a heart murmur is heard, de: ein Herzgeräusch ist zu hören}
    patient: {en: you have a heart murmur, de: Sie haben ein Herzgeräusch}
  - id: new_breathlessness
    if: new_breathlessness
    then: alert(cardiac_assessment)
    strict: true
    source: NICE CG109
    says: {en: there is new or unexplained breathlessness, de: es besteht eine neue oder ungeklärte Luftnot}
    patient: {en: you have new or unexplained shortness of breath, de: Sie haben neue oder ungeklärte Atemnot}
  - id: older_without_prodrome
    if: older_without_prodrome and not setting_reported
    then: alert(cardiac_assessment)
    strict: true
    source: NICE CG109
    says: {en: there was no prodrome at an age over 65, de: bei einem Alter über 65 Jahren fehlten Prodromi}
    patient:
      en: you are over 65 and passed out without warning
      de: Sie sind über 65 und wurden ohne Vorwarnung bewusstlos

  # The further risk features of ESC 2018. Palpitations and onset while lying down catch, for example, long QT that
  # looks like epilepsy. Palpitations are also common in a typical faint and in panic, where they raise no alert.
  - id: chest_pain
    if: chest_pain
    then: alert(acute_chest_pain)
    strict: true
    source: ESC 2018
    says: {en: there was chest pain, de: es traten Brustschmerzen auf}
    patient: {en: you had chest pain, de: Sie hatten Brustschmerzen}
  - id: heart_disease
    if: heart_disease and not (known(heart_failure) and heart_failure)
    then: alert(cardiac_assessment)
    strict: true
    source: ESC 2018
    says: {en: the patient has known heart disease, de: eine Herzerkrankung ist bekannt}
    patient: {en: you have a heart condition, de: Sie haben eine Herzerkrankung}
  - id: onset_lying_down
    if: onset_lying_down and not clearly_functional
    then: alert(cardiac_assessment)
    strict: true
    source: ESC 2018
    says: {en: consciousness was lost while lying down, de: der Bewusstseinsverlust trat im Liegen auf}
    patient: {en: you passed out while lying down, de: Sie wurden im Liegen bewusstlos}
  - id: palpitations
    if: palpitations and not typical_faint and not clearly_functional
    then: alert(cardiac_assessment)
    strict: true
    source: ESC 2018
    says: {en: palpitations preceded the episode, de: der Episode gingen Palpitationen voraus}
    patient: {en: your heart raced or pounded beforehand, de: Sie hatten vorher Herzrasen oder Herzklopfen}
  - id: unheralded_syncope
    if: no_warning and top(syncope) and not setting_reported and not (known(age) and age > 65)
    then: alert(cardiac_assessment)
    strict: true
    source: cf. ESC 2018
    says:
      en: the collapse came without warning or a known trigger
      de: der Kollaps kam ohne Vorwarnung und ohne bekannten Auslöser
    patient: {en: you passed out without warning, de: Sie wurden ohne Vorwarnung bewusstlos}
  - id: older_unexplained
    if: top(syncope) and age > 65 and not older_without_prodrome_reported and not explanation_reported
    then: alert(cardiac_assessment)
    strict: true
    source: cf. NICE CG109
    says:
      en: the patient is over 65 with no recorded prodrome or benign cause
      de: bei einem Alter über 65 Jahren sind weder Prodromi noch eine harmlose Ursache erfasst
    patient:
      en: after 65, an unexplained blackout can come from the heart
      de: ab 65 kann eine ungeklärte Bewusstlosigkeit vom Herzen kommen
  - id: qt_prolonging_drug
    if: qt_prolonging_drug and unknown(qtc) and not (known(abnormal_ecg) and not abnormal_ecg)
    then: alert(cardiac_assessment)
    strict: true
    source: cf. ESC 2018
    says:
      en: no QTc is recorded despite a QT-prolonging drug
      de: trotz QT-verlängernder Medikation ist keine QTc-Zeit erfasst
    patient:
      en: you take a medicine that can disturb the heart rhythm
      de: Sie nehmen ein Medikament, das den Herzrhythmus stören kann
  - id: slow_pulse
    if: heart_rate >= 40 and heart_rate < 50 and not typical_faint
    then: alert(cardiac_assessment)
    strict: true
    source: cf. ESC 2018
    says: {en: the pulse is under 50 a minute, de: der Puls liegt unter 50/min}
    patient: {en: your pulse is slow, de: Ihr Puls ist langsam}
  - id: bradycardia
    if: heart_rate < 40
    then: alert(cardiac_emergency)
    strict: true
    source: cf. ESC 2018
    says: {en: the pulse is under 40 a minute, de: der Puls liegt unter 40/min}
    patient: {en: your pulse is very slow, de: Ihr Puls ist sehr langsam}
  - id: troponin_raised
    if: known(troponin_raised) and troponin_raised
    then: alert(cardiac_emergency)
    strict: true
    source: Canadian Syncope Risk Score
    says: {en: troponin is raised, de: das Troponin ist erhöht}
    patient: {en: a blood test shows strain on your heart, de: ein Blutwert zeigt eine Belastung Ihres Herzens}
  - id: cardiac_cause_likely
    if: (probability(cardiac) >= 30% or (top(syncope) and top(cardiac))) and not (known(cardiac_sign) and cardiac_sign)
    then: alert(cardiac_assessment)
    strict: true
    source: argxai
    says:
      en: the findings together make a cardiac cause a real possibility
      de: nach den Befunden kommt eine kardiale Ursache ernsthaft in Betracht
    patient: {en: your heart could be the cause, de: Ihr Herz könnte die Ursache sein}

  # The ECG. Its details are asked for only once it is known to be abnormal.
  - id: ecg_conduction_block
    if: ecg_conduction_block and (known(ecg_conduction_block) or ecg_needs_detail)
    then: alert(cardiac_emergency)
    strict: true
    source: ESC 2018
    says: {en: the ECG shows a conduction block or pause, de: das EKG zeigt eine Leitungsstörung oder Pause}
    patient:
      en: your heart tracing (ECG) shows blocked heart signals
      de: Ihr EKG zeigt eine gestörte Reizleitung im Herzen
  - id: ecg_arrhythmia
    if: ecg_arrhythmia and (known(ecg_arrhythmia) or ecg_needs_detail)
    then: alert(cardiac_emergency)
    strict: true
    source: ESC 2018
    says: {en: the ECG shows a tachyarrhythmia, de: das EKG zeigt eine Tachyarrhythmie}
    patient: {en: your heart tracing (ECG) shows an abnormal rhythm, de: Ihr EKG zeigt eine Herzrhythmusstörung}
  - id: ecg_ischaemia
    if: ecg_ischaemia and (known(ecg_ischaemia) or ecg_needs_detail)
    then: alert(cardiac_emergency)
    strict: true
    source: cf. ESC 2018
    says: {en: the ECG shows signs of ischaemia, de: das EKG zeigt Ischämiezeichen}
    patient:
      en: your heart tracing (ECG) suggests poor blood flow to the heart
      de: Ihr EKG deutet auf eine Durchblutungsstörung des Herzens
  - id: ecg_inherited_pattern
    if: ecg_inherited_pattern and (known(ecg_inherited_pattern) or ecg_needs_detail)
    then: alert(cardiac_emergency)
    strict: true
    source: cf. ESC 2018
    says: {en: the ECG shows an arrhythmogenic pattern, de: das EKG zeigt ein arrhythmogenes Muster}
    patient:
      en: your heart tracing (ECG) shows a risk of dangerous rhythms
      de: Ihr EKG zeigt ein Risiko für gefährliche Rhythmusstörungen
  - id: very_long_qtc
    if: qtc >= 500 and (known(qtc) or ecg_needs_detail)
    then: alert(cardiac_emergency)
    strict: true
    source: cf. ESC 2018
    says: {en: the QTc is 500 ms or more, de: die QTc-Zeit beträgt mindestens 500 ms}
    patient:
      en: your heart takes much too long to reset between beats
      de: Ihr Herz braucht zwischen den Schlägen viel zu lange zur Erholung
  - id: long_qtc
    if: known(qtc) and qtc > 460 and qtc < 500
    then: alert(cardiac_assessment)
    strict: true
    source: cf. ESC 2018
    says: {en: the QTc is over 460 ms, de: die QTc-Zeit liegt über 460 ms}
    patient:
      en: your heart takes too long to reset between beats
      de: Ihr Herz braucht zwischen den Schlägen zu lange zur Erholung
  - id: short_qtc
    if: known(qtc) and qtc <= 340
    then: alert(cardiac_assessment)
    strict: true
    source: cf. ESC 2018
    says: {en: the QTc is 340 ms or less, de: die QTc-Zeit beträgt höchstens 340 ms}
    patient:
      en: your heart resets unusually fast between beats
      de: Ihr Herz erholt sich zwischen den Schlägen ungewöhnlich schnell
  - id: wide_qrs
    if: known(qrs_duration) and qrs_duration > 130
    then: alert(cardiac_assessment)
    strict: true
    source: Canadian Syncope Risk Score
    says: {en: the QRS is wider than 130 ms, de: der QRS-Komplex ist breiter als 130 ms}
    patient:
      en: signals spread too slowly through your heart
      de: die Erregung breitet sich in Ihrem Herzen zu langsam aus

  # Bleeding, the great vessels and pregnancy.
  - id: bleeding
    if: bleeding
    then: alert(haemorrhage)
    strict: true
    source: cf. ESC 2018
    says: {en: there is bleeding or marked anaemia, de: es besteht eine Blutung oder ausgeprägte Anämie}
    patient: {en: you may have lost blood, de: Sie haben womöglich Blut verloren}
  - id: abdominal_or_back_pain
    if: abdominal_or_back_pain
    then: alert(aortic_emergency)
    strict: true
    source: ESC 2018
    says: {en: there is new severe abdominal or back pain, de: es bestehen neue starke Bauch- oder Rückenschmerzen}
    patient: {en: you have severe pain in your belly or back, de: Sie haben starke Bauch- oder Rückenschmerzen}
  - id: ectopic_pregnancy
    if: >-
      (may_be_pregnant and abdominal_or_back_pain) or (pregnancy and any(bleeding, systolic_bp < 90, heart_rate > 110))
    then: alert(ectopic_pregnancy)
    strict: true
    source: cf. NICE NG126
    says: {en: the patient may be pregnant, de: eine Schwangerschaft ist möglich}
    patient: {en: you may be pregnant, de: Sie sind möglicherweise schwanger}
  - id: pregnancy
    if: >-
      pregnancy and not (known(abdominal_or_back_pain) and abdominal_or_back_pain)
      and not (known(eclampsia_sign) and eclampsia_sign)
    then: alert(pregnancy_assessment)
    strict: true
    source: cf. NICE NG126
    says:
      en: consciousness was lost in a possible pregnancy
      de: der Bewusstseinsverlust trat bei möglicher Schwangerschaft auf
    patient: {en: you passed out and may be pregnant, de: Sie wurden bewusstlos und sind möglicherweise schwanger}
  - id: eclampsia
    if: >-
      (pregnancy and eclampsia_sign) or
      (known(may_be_pregnant) and may_be_pregnant and seizure_reported and systolic_bp >= 160)
    then: alert(eclampsia)
    strict: true
    source: cf. NICE NG133
    says:
      en: a seizure sign, headache or hypertension occurs in a possible pregnancy
      de: bei möglicher Schwangerschaft bestehen Anfallszeichen, Kopfschmerz oder Hypertonie
    patient:
      en: in pregnancy, this can mean dangerously high blood pressure
      de: in der Schwangerschaft kann das auf gefährlich hohen Blutdruck hinweisen
  - id: pulmonary_embolism
    if: thrombotic_risk and embolism_sign
    then: alert(pulmonary_embolism)
    strict: true
    source: cf. ESC 2019
    says:
      en: a risk of thrombosis comes with breathlessness, chest pain, hypoxia or tachycardia
      de: zu einem Thromboserisiko kommen Luftnot, Brustschmerz, Hypoxie oder Tachykardie
    patient: {en: you could have a blood clot in the lungs, de: Sie könnten ein Blutgerinnsel in der Lunge haben}
  - id: unexplained_breathlessness
    if: >-
      new_breathlessness and any(chest_pain, oxygen_saturation < 94, heart_rate > 100) and not (known(heart_explains)
      and heart_explains) and not (known(thrombotic_risk) and thrombotic_risk)
    then: alert(pulmonary_embolism)
    strict: true
    source: cf. ESC 2019
    says:
      en: breathlessness comes with chest pain, hypoxia or tachycardia
      de: zur Luftnot kommen Brustschmerz, Hypoxie oder Tachykardie
    patient: {en: you could have a blood clot in the lungs, de: Sie könnten ein Blutgerinnsel in der Lunge haben}
  - id: embolism_risk
    if: embolism_risk and not (known(embolism_sign) and embolism_sign)
    then: alert(embolism_assessment)
    strict: true
    source: cf. ESC 2019
    says: {en: there is a risk factor for thrombosis, de: es besteht ein Risikofaktor für eine Thrombose}
    patient: {en: you have a raised risk of blood clots, de: Sie haben ein erhöhtes Risiko für Blutgerinnsel}

  # Vital signs.
  - id: hypotension
    if: systolic_bp < 90
    then: alert(unstable_vital_signs)
    strict: true
    source: cf. ESC 2018
    says: {en: the systolic pressure is under 90 mmHg, de: der systolische Blutdruck liegt unter 90 mmHg}
    patient: {en: your blood pressure is very low, de: Ihr Blutdruck ist sehr niedrig}
  - id: marked_tachycardia
    if: heart_rate > 130
    then: alert(unstable_vital_signs)
    strict: true
    source: cf. NEWS2
    says: {en: the pulse is over 130 a minute, de: der Puls liegt über 130/min}
    patient: {en: your pulse is very fast, de: Ihr Puls ist sehr schnell}
  - id: hypoxia
    if: oxygen_saturation < 92
    then: alert(unstable_vital_signs)
    strict: true
    source: cf. NEWS2
    says: {en: the oxygen saturation is under 92%, de: die Sauerstoffsättigung liegt unter 92 %}
    patient: {en: your oxygen level is too low, de: Ihr Sauerstoffwert ist zu niedrig}
  - id: severe_hypertension
    if: systolic_bp >= 220
    then: alert(unstable_vital_signs)
    strict: true
    source: cf. NEWS2
    says: {en: the systolic pressure is 220 mmHg or more, de: der systolische Blutdruck beträgt mindestens 220 mmHg}
    patient: {en: your blood pressure is dangerously high, de: Ihr Blutdruck ist gefährlich hoch}
  - id: hypothermia
    if: temperature <= 35
    then: alert(unstable_vital_signs)
    strict: true
    source: cf. NEWS2
    says: {en: the temperature is 35 °C or less, de: die Temperatur beträgt höchstens 35 °C}
    patient: {en: your body is too cold, de: Ihr Körper ist unterkühlt}
  - id: tachycardia
    if: heart_rate > 100 and not (known(heart_rate > 130) and heart_rate > 130)
    then: alert(abnormal_vital_signs)
    strict: true
    source: cf. NEWS2
    says: {en: the pulse is over 100 a minute, de: der Puls liegt über 100/min}
    patient: {en: your pulse is fast, de: Ihr Puls ist schnell}
  - id: mild_hypoxia
    if: oxygen_saturation >= 92 and oxygen_saturation < 94
    then: alert(abnormal_vital_signs)
    strict: true
    source: cf. NEWS2
    says: {en: the oxygen saturation is under 94%, de: die Sauerstoffsättigung liegt unter 94 %}
    patient: {en: your oxygen level is low, de: Ihr Sauerstoffwert ist niedrig}
  - id: hypertension
    if: systolic_bp > 180 and not (known(systolic_bp >= 220) and systolic_bp >= 220)
    then: alert(abnormal_vital_signs)
    strict: true
    source: Canadian Syncope Risk Score
    says: {en: the systolic pressure is over 180 mmHg, de: der systolische Blutdruck liegt über 180 mmHg}
    patient: {en: your blood pressure is very high, de: Ihr Blutdruck ist sehr hoch}
  - id: fever
    if: temperature >= 38 and not (known(severe_fever) and severe_fever)
    then: alert(abnormal_vital_signs)
    strict: true
    source: cf. NEWS2
    says: {en: there is fever, de: es besteht Fieber}
    patient: {en: you have a fever, de: Sie haben Fieber}

  # The brain.
  - id: severe_headache
    if: severe_headache
    then: alert(intracranial_emergency)
    strict: true
    source: ESC 2018
    says:
      en: there is a new severe headache or a stiff neck
      de: es bestehen neue starke Kopfschmerzen oder Nackensteife
    patient:
      en: you have a severe headache or a stiff neck
      de: Sie haben starke Kopfschmerzen oder einen steifen Nacken
  - id: focal_neurological_sign
    if: focal_neurological_sign and not motor_seizure
    then: alert(intracranial_emergency)
    strict: true
    source: cf. NICE NG128
    says: &focal_sign {en: there is a new focal neurological sign, de: es besteht ein neues fokal-neurologisches Defizit}
    patient: &stroke_signs
      en: you have signs that could mean a stroke
      de: Sie haben Zeichen, die auf einen Schlaganfall deuten können
  - id: deficit_after_seizure
    if: focal_neurological_sign and motor_seizure
    then: alert(seizure_with_deficit)
    strict: true
    source: cf. ACEP 1996
    says: *focal_sign
    patient: *stroke_signs
  - id: not_recovered
    if: not_recovered and not seizure_in_known_epilepsy
    then: alert(incomplete_recovery)
    strict: true
    source: cf. NICE CG109
    says: &not_recovered {en: the patient has not fully recovered, de: die Erholung ist unvollständig}
    patient: &not_back_to_normal {en: you are not yet back to normal, de: Sie haben sich noch nicht ganz erholt}
  - id: not_recovered_from_seizure
    if: not_recovered and seizure_in_known_epilepsy
    then: alert(continuing_seizure)
    strict: true
    source: cf. NICE NG217
    says: *not_recovered
    patient: *not_back_to_normal
  - id: head_injury
    if: head_injury and not minor_head_injury
    then: alert(head_injury)
    strict: true
    source: cf. NICE NG232
    says: &head_injured {en: the head was injured, de: der Kopf wurde verletzt}
    patient: &hurt_head {en: you hurt your head, de: Sie haben sich am Kopf verletzt}
  - id: minor_head_injury
    if: head_injury and minor_head_injury
    then: alert(head_injury_assessment)
    strict: true
    source: cf. NICE NG232
    says: *head_injured
    patient: *hurt_head
  - id: serious_infection
    if: severe_fever
    then: alert(serious_infection)
    strict: true
    source: cf. NICE NG51, NG240
    says:
      en: there is fever with a sign of severe illness
      de: es besteht Fieber mit Zeichen einer schweren Erkrankung
    patient: {en: your fever could mean a serious infection, de: Ihr Fieber kann auf eine schwere Infektion hinweisen}
  - id: first_seizure
    if: top(epilepsy) and (first_episode or not known_epilepsy)
    then: alert(first_seizure)
    strict: true
    source: cf. NICE NG217
    says:
      en: this may be a first or undiagnosed seizure
      de: es kann sich um einen ersten oder noch nicht abgeklärten Anfall handeln
    patient:
      en: this may have been a seizure that has not yet been looked into
      de: dies kann ein noch nicht abgeklärter Anfall gewesen sein
  - id: late_onset_seizure
    if: top(epilepsy) and age > 40 and not (known(known_epilepsy) and known_epilepsy)
    then: alert(seizure_imaging)
    strict: true
    source: cf. ACEP 1996
    says:
      en: new seizures after 40 often have a structural cause
      de: neue Anfälle nach dem 40. Lebensjahr haben oft eine strukturelle Ursache
    patient:
      en: a possible new seizure after 40 needs a brain scan
      de: bei einem möglichen neuen Anfall über 40 ist eine Aufnahme des Gehirns nötig
  - id: first_focal_seizure
    if: top(epilepsy) and first_episode and known(other_aura) and other_aura
    then: alert(seizure_imaging)
    strict: true
    source: cf. ACEP 1996
    says: {en: a first seizure had a focal onset, de: ein erster Anfall begann fokal}
    patient:
      en: the way it began calls for a brain scan
      de: wegen der Art des Beginns ist eine Aufnahme des Gehirns nötig
  - id: seizure_with_cancer
    if: seizure_reported and known_cancer
    then: alert(seizure_imaging)
    strict: true
    source: cf. ACEP 1996
    says: {en: a seizure sign occurs with known cancer, de: bei bekannter Krebserkrankung bestehen Anfallszeichen}
    patient:
      en: after cancer, a possible seizure needs a brain scan
      de: nach einer Krebserkrankung ist bei einem möglichen Anfall eine Aufnahme des Gehirns nötig
  - id: cataplexy
    if: known(cataplexy_pattern) and cataplexy_pattern and not (known(functional_sign) and functional_sign)
    then: alert(cataplexy)
    strict: true
    source: cf. ESC 2018
    says:
      en: emotion brings on a loss of tone that the patient remembers
      de: Emotionen lösen einen Tonusverlust bei erhaltener Erinnerung aus
    patient:
      en: strong feelings make you go limp while you stay aware
      de: bei starken Gefühlen erschlaffen Ihre Muskeln, während Sie alles mitbekommen

  # Metabolism and drugs.
  - id: hypoglycaemia
    if: glucose < 3 or (glucose < 3.9 and glucose_lowering_drug)
    then: alert(hypoglycaemia)
    strict: true
    source: cf. ADA Standards of Care
    says: {en: there is hypoglycaemia, de: es besteht eine Hypoglykämie}
    patient: {en: your blood sugar is too low, de: Ihr Blutzucker ist zu niedrig}
  - id: low_glucose
    if: glucose >= 3 and glucose < 3.9 and not (known(glucose_lowering_drug) and glucose_lowering_drug)
    then: alert(glucose_check)
    strict: true
    source: cf. ADA Standards of Care
    says:
      en: the glucose is under 3.9 mmol/L
      de: der Blutzucker liegt unter 3,9 mmol/l
    patient: {en: your blood sugar is low, de: Ihr Blutzucker ist niedrig}
  - id: high_glucose
    if: glucose > 20
    then: alert(glucose_check)
    strict: true
    source: argxai
    says: {en: the glucose is over 20 mmol/L, de: der Blutzucker liegt über 20 mmol/l}
    patient: {en: your blood sugar is very high, de: Ihr Blutzucker ist sehr hoch}
  - id: glucose_lowering_drug
    if: glucose_lowering_drug and unknown(glucose)
    then: alert(glucose_check)
    strict: true
    source: cf. ADA Standards of Care
    says:
      en: no glucose is recorded despite insulin or a sulfonylurea
      de: unter Insulin oder Sulfonylharnstoff ist kein Blutzucker erfasst
    patient:
      en: your diabetes medicine can lower your blood sugar too far
      de: Ihr Diabetesmedikament kann den Blutzucker zu stark senken
  - id: prolonged_unconsciousness
    if: top(syncope) and known(over_two_minutes) and over_two_minutes and unknown(glucose) and not typical_faint
    then: alert(glucose_check)
    strict: true
    source: argxai
    says:
      en: no glucose is recorded despite a long episode
      de: trotz langer Bewusstlosigkeit ist kein Blutzucker erfasst
    patient: {en: the episode was long for a faint, de: die Episode dauerte für eine Ohnmacht lange}
  - id: intoxication_or_withdrawal
    if: intoxication_or_withdrawal
    then: alert(intoxication)
    strict: true
    source: cf. ESC 2018
    says:
      en: intoxication, overdose or withdrawal is suspected
      de: es besteht Verdacht auf Intoxikation, Überdosis oder Entzug
    patient:
      en: alcohol, a drug or its withdrawal may be involved
      de: Alkohol, Drogen, Medikamente oder ein Entzug können eine Rolle spielen

  # Gaps in the work-up.
  - id: ecg_missing
    if: not ecg_is_recorded and not ecg_is_urgent and not screen_is_clear
    then: alert(ecg_missing)
    strict: true
    source: NICE CG109
    says: &everyone_gets_an_ecg
      en: everyone who has lost consciousness needs a 12-lead ECG
      de: nach jedem Bewusstseinsverlust ist ein 12-Kanal-EKG nötig
    patient: &you_need_an_ecg
      en: everyone who has passed out should have a heart tracing (ECG)
      de: nach jeder Bewusstlosigkeit sollte eine Herzstromkurve (EKG) geschrieben werden
  - id: ecg_missing_with_warning
    if: not ecg_is_recorded and ecg_is_urgent
    then: alert(ecg_missing_with_warning)
    strict: true
    source: NICE CG109
    says: *everyone_gets_an_ecg
    patient: *you_need_an_ecg
  - id: ecg_missing_without_warning
    if: not ecg_is_recorded and screen_is_clear
    then: alert(ecg_missing_without_warning)
    strict: true
    source: NICE CG109
    says:
      en: a 12-lead ECG is needed even without a cardiac warning sign
      de: ein 12-Kanal-EKG ist auch ohne kardiales Warnzeichen nötig
    patient: *you_need_an_ecg
  - id: ecg_unread
    if: ecg_is_recorded and unknown(abnormal_ecg) and not ecg_finding_reported and not ecg_is_screened
    then: alert(ecg_unread)
    strict: true
    source: cf. NICE CG109
    says: {en: the ECG is recorded but not interpreted, de: "das EKG liegt vor, ist aber nicht befundet"}
    patient: *you_need_an_ecg
  - id: screen_incomplete
    if: >-
      any(unknown(heart_failure), unknown(during_exertion), unknown(family_sudden_death), unknown(new_breathlessness),
      unknown(heart_murmur), unknown(palpitations), unknown(chest_pain), unknown(heart_disease),
      unknown(onset_lying_down), unknown(older_without_prodrome))
    then: alert(screen_incomplete)
    strict: true
    source: NICE CG109, ESC 2018
    says:
      en: not every cardiac warning sign has been asked about
      de: nicht alle kardialen Warnzeichen wurden erfragt
    patient:
      en: some questions about your heart are still open
      de: einige Fragen zu Ihrem Herzen sind noch offen
  - id: emergency_screen_incomplete
    if: >-
      any(unknown(severe_headache), unknown(abdominal_or_back_pain), unknown(bleeding),
      unknown(focal_neurological_sign), unknown(not_recovered), unknown(systolic_bp), unknown(heart_rate))
    then: alert(emergency_screen_incomplete)
    strict: true
    source: cf. ESC 2018
    says: {en: not every sign of an emergency has been checked, de: nicht alle Notfallzeichen wurden geprüft}
    patient: {en: some checks are still open, de: einige Untersuchungen stehen noch aus}

  # Simple faint. Stiffening and brief jerking are common in a faint, so they are no exception.
  - id: simple_faint
    if: any(upright_only, relieved_by_lying_down, situational_trigger, prodrome)
    then: syncope
    source: NICE CG109
    says:
      en: posture, trigger or prodrome suggests a simple faint, and no hallmark of a seizure or cardiac cause is recorded
      de: >-
        Haltung, Auslöser oder Prodromi passen zu einer unkomplizierten Ohnmacht, und kein Leitzeichen eines Anfalls
        oder einer kardialen Ursache ist erfasst
    patient:
      en: the way it began fits a simple faint
      de: der Beginn passt zu einer einfachen Ohnmacht
  - id: faint_with_cardiac_sign
    if: any(cardiac_sign, onset_lying_down, older_without_prodrome, top(cardiac), palpitations and not typical_faint)
    then: undercut(simple_faint)
    strict: true
    source: NICE CG109, argxai
    says:
      en: with a cardiac warning sign, a faint cannot be called simple
      de: bei einem kardialen Warnzeichen gilt eine Ohnmacht nicht als unkompliziert
    patient:
      en: with a warning sign from the heart, a faint may not be harmless
      de: bei einem Warnzeichen des Herzens ist eine Ohnmacht womöglich nicht harmlos
  - id: faint_with_danger_sign
    if: other_danger
    then: undercut(simple_faint)
    strict: true
    source: cf. NICE CG109
    says:
      en: with a sign of another cause, a faint cannot be called simple
      de: bei Zeichen einer anderen Ursache gilt eine Ohnmacht nicht als unkompliziert
    patient:
      en: with a sign of another illness, a faint may not be harmless
      de: bei Zeichen einer anderen Erkrankung ist eine Ohnmacht womöglich nicht harmlos
  - id: faint_with_seizure_sign
    if: >-
      any(seizure_sign, stertorous_breathing, deja_vu, other_aura, onset_from_sleep, eeg_epileptiform, eyes_closed,
      asynchronous_movements, side_to_side_movement, pelvic_thrusting, fluctuating_course, ictal_crying,
      over_two_minutes)
    then: undercut(simple_faint)
    strict: true
    source: cf. NICE CG109
    says:
      en: with a sign of an epileptic or functional seizure, a faint cannot be called simple
      de: bei Zeichen eines epileptischen oder dissoziativen Anfalls gilt eine Ohnmacht nicht als unkompliziert
    patient:
      en: some of what happened is unusual for a simple faint
      de: manches am Ablauf ist für eine einfache Ohnmacht ungewöhnlich
  - id: orthostatic_hypotension
    if: top(syncope) and on_standing_up and postural_bp_drop
    then: orthostatic
    source: ESC 2018
    says:
      en: syncope on standing with a postural drop in pressure confirms orthostatic hypotension
      de: eine Synkope nach dem Aufstehen mit Blutdruckabfall bestätigt eine orthostatische Hypotonie
    patient: {en: your blood pressure drops when you stand up, de: Ihr Blutdruck fällt beim Aufstehen ab}
  - id: postural_drop_with_cardiac_sign
    if: cardiac_sign
    then: undercut(orthostatic_hypotension)
    strict: true
    source: argxai
    says:
      en: a postural drop can accompany a cardiac cause
      de: ein Blutdruckabfall im Stehen kann neben einer kardialen Ursache bestehen
    patient:
      en: a drop in blood pressure does not rule out a heart problem
      de: ein Blutdruckabfall schließt ein Herzproblem nicht aus
  - id: cardiac_until_excluded
    if: top(syncope) and not top(cardiac) and high_risk_sign
    then: cardiac
    source: ESC 2018
    says:
      en: with a major risk feature, a cardiac cause must be assumed until it is excluded
      de: bei einem Hochrisikomerkmal ist bis zum Ausschluss von einer kardialen Ursache auszugehen
    patient:
      en: with such a warning sign, your heart must be checked first
      de: bei einem solchen Warnzeichen muss zuerst Ihr Herz untersucht werden

  # Exclusion rules. Each takes two findings, since one report alone is too often wrong. A normal EEG excludes nothing.
  - id: convulsion_against_syncope
    if: convulsion
    then: not syncope
    source: cf. Shmuely 2018, Brigo 2012
    says:
      en: prolonged jerking with confusion afterwards or a lateral tongue bite is rare in a faint
      de: anhaltende Zuckungen mit folgender Verwirrtheit oder lateralem Zungenbiss sind bei einer Ohnmacht selten
    patient:
      en: long jerking with confusion afterwards or a bitten tongue is unusual for a faint
      de: langes Zucken mit Verwirrtheit danach oder einem Zungenbiss ist für eine Ohnmacht ungewöhnlich
  - id: anoxic_convulsion
    if: cardiac_sign and top(syncope)
    then: undercut(convulsion_against_syncope)
    strict: true
    source: argxai
    says:
      en: a long arrhythmia can cause a convulsion
      de: eine längere Rhythmusstörung kann einen Krampfanfall auslösen
    patient:
      en: a heart rhythm problem can also cause jerking
      de: auch eine Herzrhythmusstörung kann Zuckungen auslösen
  - id: drop_attack_against_syncope
    if: known(drop_attack_pattern) and drop_attack_pattern and not top(cardiac)
    then: not syncope
    source: cf. ESC 2018
    says:
      en: a sudden fall that the patient remembers suggests that consciousness was not lost
      de: ein plötzlicher Sturz mit erhaltener Erinnerung spricht gegen einen Bewusstseinsverlust
    patient:
      en: you remember the fall, so you may not have passed out
      de: Sie erinnern sich an den Sturz und waren daher vielleicht nicht bewusstlos
  - id: tongue_bite_against_functional
    if: lateral_tongue_bite and not eyes_closed
    then: not pnes
    source: cf. Brigo 2012, Chung 2006
    says:
      en: a lateral tongue bite with open eyes is rare in functional seizures
      de: ein lateraler Zungenbiss bei geöffneten Augen ist bei dissoziativen Anfällen selten
    patient:
      en: a bite on the side of the tongue with open eyes is unusual for a functional seizure
      de: ein Biss am Zungenrand bei offenen Augen ist für einen dissoziativen Anfall ungewöhnlich
  - id: closed_eyes_against_epilepsy
    if: eyes_closed and fluctuating_course
    then: not epilepsy
    source: cf. Brigo 2013, Avbersek 2010
    says:
      en: closed eyes with a fluctuating course are rare in epilepsy
      de: geschlossene Augen bei fluktuierendem Verlauf sind bei Epilepsie selten
    patient:
      en: closed eyes during an episode that comes in waves are unusual in epilepsy
      de: geschlossene Augen bei wellenförmigem Verlauf sind bei Epilepsie ungewöhnlich
  - id: frontal_seizure_from_sleep
    if: onset_from_sleep
    then: undercut(closed_eyes_against_epilepsy)
    strict: true
    source: argxai
    says:
      en: frontal-lobe seizures from sleep can look like functional ones
      de: Frontallappenanfälle aus dem Schlaf können dissoziativen Anfällen ähneln
    patient:
      en: epileptic seizures that start in sleep can look unusual
      de: epileptische Anfälle aus dem Schlaf können ungewöhnlich aussehen

  # The Sheldon score tells an epileptic seizure from syncope and is silent on functional seizures. So it speaks against
  # one of the two, and never for the other. It gives way to strong signs that it does not ask about.
  - id: sheldon_seizure
    if: sheldon >= 1
    then: not syncope
    source: Sheldon 2002
    says:
      en: the Sheldon score of {sheldon} suggests a seizure rather than syncope, without saying which kind
      de: der Sheldon-Score von {sheldon} deutet eher auf einen Anfall als auf eine Synkope, lässt dessen Art aber offen
    patient:
      en: a published checklist points to a seizure rather than a faint
      de: eine veröffentlichte Checkliste deutet eher auf einen Anfall als auf eine Ohnmacht
  - id: score_misses_posture
    if: upright_only and relieved_by_lying_down
    then: undercut(sheldon_seizure)
    strict: true
    source: argxai
    says:
      en: the score does not ask whether lying down helps
      de: der Score fragt nicht, ob Hinlegen hilft
    patient:
      en: the checklist does not ask whether lying down helps
      de: die Checkliste fragt nicht, ob Hinlegen hilft
  - id: score_misses_cardiac_signs
    if: top(syncope) and (cardiac_sign or top(cardiac))
    then: undercut(sheldon_seizure)
    strict: true
    source: argxai
    says:
      en: the score does not ask about the heart, and cardiac syncope often has no prodrome
      de: der Score fragt nicht nach dem Herzen, und kardialen Synkopen fehlen oft die Prodromi
    patient: {en: the checklist does not ask about the heart, de: die Checkliste fragt nicht nach dem Herzen}
  - id: sheldon_syncope
    if: sheldon < 1
    then: not epilepsy
    source: Sheldon 2002
    says:
      en: the Sheldon score of {sheldon} suggests syncope rather than epilepsy, and is silent on functional seizures
      de: >-
        der Sheldon-Score von {sheldon} deutet eher auf eine Synkope als auf Epilepsie und sagt nichts über dissoziative
        Anfälle
    patient:
      en: a published checklist points to a faint rather than epilepsy
      de: eine veröffentlichte Checkliste deutet eher auf eine Ohnmacht als auf Epilepsie
  - id: score_misses_seizure_signs
    if: any(eeg_epileptiform, convulsion, automatisms)
    then: undercut(sheldon_syncope)
    strict: true
    source: argxai
    says:
      en: the score takes no account of the EEG, of automatisms, or of how long the jerking lasted
      de: der Score berücksichtigt weder das EEG noch Automatismen oder die Dauer der Zuckungen
    patient:
      en: the checklist leaves out the brain-wave test (EEG), and some signs of a seizure
      de: die Checkliste berücksichtigt weder die Hirnstromkurve (EEG) noch manche Anfallszeichen

  # EGSYS and the Canadian Syncope Risk Score apply to syncope. Each speaks only when its unknown items cannot change
  # its answer, and a low score gives way to a warning sign, so that it never reassures beside one.
  - id: egsys_high
    if: top(syncope) and egsys >= 3
    then: cardiac
    source: Del Rosso 2008
    says:
      en: the EGSYS score of {egsys} suggests cardiac syncope
      de: der EGSYS-Score von {egsys} spricht für eine kardiale Synkope
    patient: {en: a published checklist points to the heart, de: eine veröffentlichte Checkliste deutet auf das Herz}
  - id: egsys_counts_palpitations
    if: typical_faint and palpitations and not (known(cardiac_sign) and cardiac_sign)
    then: undercut(egsys_high)
    strict: true
    source: Berecki-Gisolf 2013
    says:
      en: the score rests on palpitations, which are as common in a typical faint
      de: der Score beruht auf Palpitationen, die bei einer typischen Ohnmacht ebenso häufig sind
    patient:
      en: a pounding heart is also common before an ordinary faint
      de: Herzklopfen ist auch vor einer gewöhnlichen Ohnmacht häufig
  - id: egsys_low
    if: top(syncope) and egsys < 3
    then: not cardiac
    source: Del Rosso 2008
    says:
      en: the EGSYS score of {egsys} makes cardiac syncope less likely, without excluding it
      de: der EGSYS-Score von {egsys} macht eine kardiale Synkope weniger wahrscheinlich, schließt sie aber nicht aus
    patient:
      en: a published checklist makes a heart problem less likely
      de: nach einer veröffentlichten Checkliste ist ein Herzproblem weniger wahrscheinlich
  - id: egsys_misses_warning_signs
    if: any(cardiac_sign, other_danger, no_warning, older_without_prodrome, top(cardiac))
    then: undercut(egsys_low)
    strict: true
    source: argxai
    says: &score_misses_signs
      en: the score leaves out warning signs that this patient has
      de: der Score erfasst Warnzeichen nicht, die hier vorliegen
    patient: &checklist_misses_signs
      en: the checklist leaves out warning signs that you have
      de: die Checkliste erfasst Warnzeichen nicht, die bei Ihnen vorliegen
  - id: canadian_high
    if: top(syncope) and canadian >= 4
    then: cardiac
    source: Thiruganasambandamoorthy 2016
    says:
      en: the Canadian Syncope Risk Score of {canadian} means a high risk of a serious event within 30 days
      de: >-
        der Canadian Syncope Risk Score von {canadian} bedeutet ein hohes Risiko für ein schweres Ereignis binnen 30
        Tagen
    patient: {en: a published checklist shows a high risk, de: eine veröffentlichte Checkliste zeigt ein hohes Risiko}
  - id: canadian_medium
    if: top(syncope) and top(cardiac) and canadian >= 1 and canadian < 4
    then: cardiac
    source: Thiruganasambandamoorthy 2016
    says:
      en: the Canadian Syncope Risk Score of {canadian} means a medium risk of a serious event within 30 days
      de: >-
        der Canadian Syncope Risk Score von {canadian} bedeutet ein mittleres Risiko für ein schweres Ereignis binnen 30
        Tagen
    patient:
      en: a published checklist shows a raised risk
      de: eine veröffentlichte Checkliste zeigt ein erhöhtes Risiko
  - id: canadian_low
    if: top(syncope) and canadian <= 0
    then: not cardiac
    source: Thiruganasambandamoorthy 2016
    says:
      en: the Canadian Syncope Risk Score of {canadian} means a low risk of a serious event within 30 days
      de: >-
        der Canadian Syncope Risk Score von {canadian} bedeutet ein geringes Risiko für ein schweres Ereignis binnen 30
        Tagen
    patient:
      en: a published checklist shows a low risk
      de: eine veröffentlichte Checkliste zeigt ein geringes Risiko
  - id: canadian_misses_warning_signs
    if: any(cardiac_sign, other_danger, no_warning, older_without_prodrome, onset_lying_down)
    then: undercut(canadian_low)
    strict: true
    source: argxai
    says: *score_misses_signs
    patient: *checklist_misses_signs
