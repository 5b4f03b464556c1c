# Textbook criteria over the measured findings. The format is described in docs/rules.md, the criteria in docs/ecg.md.
#
# Each limit has a tolerance band for measurement error. Beyond the band, a criterion argues whatever the network says.
# Within it, the criterion only supports a label that the network already favours. Only a necessary criterion attacks
# a label: the absence of Q waves, high voltage or pacing spikes refutes nothing.
format: 1

terms:
  adult: unknown(age) or age >= 18
  young_man: known(sex) and known(age) and sex = male and age < 40
  sinus_p_waves: p_waves and upright_p_waves
  atrial_arrhythmia: probability(AF) > 50% or probability(AFL) > 50%
  paced: pacing_spikes or probability(PACE) > 50%
  not_narrow: unknown(qrs_ms) or qrs_ms >= 115  # a doubted duration does not refute the network
  model_abnormal: probability(NORM) < 50%
  v2_elevated: st_V2 >= 0.25 or (st_V2 >= 0.2 and not young_man) or (st_V2 >= 0.15 and sex = female)
  v3_elevated: st_V3 >= 0.25 or (st_V3 >= 0.2 and not young_man) or (st_V3 >= 0.15 and sex = female)
  anterior_at_limit: >-
    (st_V1 >= 0.1 and v2_elevated) or (v2_elevated and v3_elevated) or (v3_elevated and st_V4 >= 0.1)
  anterior_beyond_band: >-
    (st_V1 >= 0.15 and st_V2 >= 0.28) or (st_V2 >= 0.28 and st_V3 >= 0.28) or (st_V3 >= 0.28 and st_V4 >= 0.15)
  reciprocal_inferior: st_III <= -0.07 and st_aVF <= -0.05
  # A slurred start or end of the complex can be left out of the QRS duration, and then passes for ST depression.
  has_slurred_qrs: probability(WPW) > 50% or probability(RBBB) > 50%
  # These rhythms have no ST segment to measure. Both raise `dangerous_rhythm`.
  lacks_st_segment: heart_rate >= 220 or (heart_rate >= 150 and qrs_ms >= 125)
  # A negative P wave close to the QRS complex lowers the level from which ST is measured.
  p_wave_shifts_baseline: p_waves and not upright_p_waves and pr_ms < 120

claims:
  sinus_rhythm: {says: {en: the rhythm is sinus, de: es besteht ein Sinusrhythmus}}
  prolonged_pr: {says: {en: the PR interval is prolonged, de: die PQ-Zeit ist verlängert}}
  short_pr: {says: {en: the PR interval is short, de: die PQ-Zeit ist verkürzt}}
  long_qt: {says: {en: the QTc interval is prolonged, de: die QTc-Zeit ist verlängert}}
  left_block_st:
    says:
      en: left bundle branch block shifts the ST segment, so the usual ST criteria do not apply
      de: der Linksschenkelblock verschiebt die ST-Strecke, daher gelten die üblichen ST-Kriterien nicht
  paced_st:
    says:
      en: ventricular pacing shifts the ST segment, so the usual ST criteria do not apply
      de: die ventrikuläre Stimulation verschiebt die ST-Strecke, daher gelten die üblichen ST-Kriterien nicht
  right_block_st:
    says:
      en: right bundle branch block explains ST shifts against the end of the QRS complex
      de: der Rechtsschenkelblock erklärt ST-Verschiebungen entgegen dem Ende des QRS-Komplexes
  anterior_elevation: {says: {en: there is anterior ST elevation, de: es bestehen anteriore ST-Hebungen}}
  inferior_elevation: {says: {en: there is inferior ST elevation, de: es bestehen inferiore ST-Hebungen}}
  lateral_elevation: {says: {en: there is lateral ST elevation, de: es bestehen laterale ST-Hebungen}}
  acute_injury: {says: {en: the ST elevation suggests acute injury, de: die ST-Hebung spricht für ein akutes Geschehen}}

alerts:
  acute_infarction:
    severity: emergency
    group: st_segment
    says: {en: an acute infarction is suspected, de: es besteht der Verdacht auf einen akuten Infarkt}
    action:
      en: treat as acute infarction until excluded
      de: bis zum Ausschluss als akuten Infarkt behandeln
    patient: {en: call the emergency number now, de: wählen Sie sofort den Notruf}
  st_elevation:
    severity: urgent
    group: st_segment
    says: {en: acute ischaemia is possible, de: eine akute Ischämie ist möglich}
    action:
      en: exclude acute infarction now
      de: einen akuten Infarkt umgehend ausschließen
    patient: {en: have a doctor read this ECG now, de: lassen Sie dieses EKG sofort ärztlich beurteilen}
  dangerous_rhythm:
    severity: emergency
    group: rhythm
    says: {en: the rhythm may be life-threatening, de: der Rhythmus kann lebensbedrohlich sein}
    action:
      en: assess and monitor the patient immediately
      de: sofort untersuchen und am Monitor überwachen
    patient: {en: call the emergency number now, de: wählen Sie sofort den Notruf}
  extreme_rate:
    severity: urgent
    group: rhythm
    says: {en: the rate may compromise the circulation, de: die Frequenz kann den Kreislauf gefährden}
    action: {en: assess the patient now, de: umgehend untersuchen}
    patient: {en: see a doctor now, de: lassen Sie sich sofort ärztlich untersuchen}
  av_block:
    severity: urgent
    group: rhythm
    says: {en: second- or third-degree AV block is possible, de: ein AV-Block II. oder III. Grades ist möglich}
    action: {en: assess the patient now, de: umgehend untersuchen}
    patient: {en: see a doctor now, de: lassen Sie sich sofort ärztlich untersuchen}
  very_long_qt:
    severity: urgent
    says: {en: there is a risk of torsade de pointes, de: es drohen Torsade-de-pointes-Tachykardien}
    action:
      en: confirm QT by hand, and check drugs and electrolytes
      de: QT-Zeit nachmessen, Medikation und Elektrolyte prüfen
    patient:
      en: have a doctor check this ECG and your medicines today
      de: lassen Sie dieses EKG und Ihre Medikamente noch heute ärztlich prüfen
  infarct_pattern:
    severity: warning
    says: {en: an infarct pattern is possible, de: ein Infarktmuster ist möglich}
    action:
      en: compare with earlier ECGs; with symptoms, treat as an emergency
      de: mit Vor-EKGs vergleichen; bei Beschwerden als Notfall behandeln
    patient:
      en: show this ECG to a doctor today
      de: zeigen Sie dieses EKG noch heute einer Ärztin oder einem Arzt

rules:
  # Rhythm and rate
  - id: sinus_rhythm
    if: sinus_p_waves and not atrial_arrhythmia
    then: sinus_rhythm
    unless: blocked_p_waves
    source: AHA/ACCF/HRS 2007
    says: {en: an upright P wave precedes each beat, de: jedem Schlag geht eine positive P-Welle voraus}
  - id: fibrillation
    if: irregular_rhythm and not p_waves and probability(AFL) < 50% and not paced
    then: AF
    source: ESC 2024, atrial fibrillation
    says: {en: the rhythm is irregular without P waves, de: der Rhythmus ist unregelmäßig und ohne P-Wellen}
  - id: irregularity  # fibrillatory waves can pass for P waves
    if: irregular_rhythm and p_waves and probability(AF) > 0.2% and probability(AFL) < 50% and not paced
    then: AF
    source: ESC 2024, atrial fibrillation
    says: {en: the rhythm is irregular, de: der Rhythmus ist unregelmäßig}
  - id: no_fibrillation
    if: sinus_p_waves and not irregular_rhythm and probability(AFL) < 50% and not paced
    then: not AF
    source: ESC 2024, atrial fibrillation
    says: {en: the rhythm is regular with P waves, de: der Rhythmus ist regelmäßig und zeigt P-Wellen}
  - id: bradycardia
    if: [sinus_rhythm, heart_rate < 47 or (heart_rate < 60 and probability(SBRAD) > 50%)]
    then: SBRAD
    unless: paced
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: "the sinus rate is {heart_rate} a minute", de: "die Sinusfrequenz beträgt {heart_rate}/min"}
  - id: block_not_bradycardia
    if: blocked_p_waves and probability(SBRAD) > 50%
    then: not SBRAD
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: the atria beat faster than the ventricles, de: die Vorhöfe schlagen schneller als die Kammern}
  - id: no_bradycardia
    if: adult and heart_rate > 65
    then: not SBRAD
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: "the rate is {heart_rate} a minute", de: "die Frequenz beträgt {heart_rate}/min"}
  - id: tachycardia
    if: [sinus_rhythm, not irregular_rhythm, heart_rate > 107 or (heart_rate > 100 and probability(STACH) > 50%)]
    then: STACH
    unless: paced
    source: ESC 2019, supraventricular tachycardia
    says: {en: "the sinus rate is {heart_rate} a minute", de: "die Sinusfrequenz beträgt {heart_rate}/min"}
  - id: no_tachycardia
    if: adult and heart_rate < 93
    then: not STACH
    source: ESC 2019, supraventricular tachycardia
    says: {en: "the rate is {heart_rate} a minute", de: "die Frequenz beträgt {heart_rate}/min"}
  - id: pacing
    if: pacing_spikes and probability(PACE) > 5%
    then: PACE
    source: AHA/ACCF/HRS 2007
    says: {en: pacing spikes precede the beats, de: den Schlägen gehen Schrittmacherspikes voraus}
  - id: ventricular_ectopy
    if: not paced and (wide_premature_beats >= 2 or (wide_premature_beats >= 1 and probability(PVC) > 5%))
    then: PVC
    source: AHA/ACCF/HRS 2007
    says: {en: wide complexes occur early, de: es fallen breite Komplexe vorzeitig ein}
  - id: atrial_ectopy
    if:
      - sinus_rhythm and not irregular_rhythm and probability(PVC) < 50%
      - narrow_premature_beats >= 2 or (narrow_premature_beats >= 1 and probability(PAC) > 20%)
    then: PAC
    source: AHA/ACCF/HRS 2007
    says: {en: narrow complexes occur early, de: es fallen schmale Komplexe vorzeitig ein}

  # Dangerous rates and pauses
  - id: wide_complex_tachycardia
    if: (heart_rate >= 150 and qrs_ms >= 125) or (heart_rate > 120 and qrs_ms >= 140 and not irregular_rhythm and not p_waves)
    then: alert(dangerous_rhythm)
    source: ESC 2019, supraventricular tachycardia
    says:
      en: "wide complexes at {heart_rate} a minute may be ventricular tachycardia"
      de: "breite Komplexe mit {heart_rate}/min können eine Kammertachykardie sein"
    patient: {en: your heart is beating dangerously fast, de: Ihr Herz schlägt gefährlich schnell}
  - id: extreme_tachycardia
    if: heart_rate >= 220
    then: alert(dangerous_rhythm)
    source: ERC 2021, advanced life support
    says: {en: "the rate is {heart_rate} a minute", de: "die Frequenz beträgt {heart_rate}/min"}
    patient: {en: your heart is beating dangerously fast, de: Ihr Herz schlägt gefährlich schnell}
  - id: escape_rhythm
    if: heart_rate < 30 or (heart_rate < 42 and not p_waves and not irregular_rhythm)
    then: alert(dangerous_rhythm)
    source: ERC 2021, advanced life support
    says:
      en: "a rate of {heart_rate} a minute may be an escape rhythm or complete heart block"
      de: "bei {heart_rate}/min kann ein Ersatzrhythmus oder ein totaler AV-Block vorliegen"
    patient: {en: your heart is beating dangerously slowly, de: Ihr Herz schlägt gefährlich langsam}
  - id: pause
    if: pause_s >= 3
    then: alert(dangerous_rhythm)
    source: ERC 2021, advanced life support
    says: {en: "there is a pause of {pause_s} s", de: "es besteht eine Pause von {pause_s} s"}
    patient: {en: your heartbeat paused for several seconds, de: Ihr Herzschlag hat für mehrere Sekunden ausgesetzt}
  - id: fast_rate
    if: adult and (heart_rate >= 150 or (heart_rate >= 130 and probability(STACH) < 50%))
    then: alert(extreme_rate)
    unless: alert(dangerous_rhythm)
    source: ERC 2021, advanced life support
    says: {en: "the rate is {heart_rate} a minute", de: "die Frequenz beträgt {heart_rate}/min"}
    patient: {en: your heart is beating very fast, de: Ihr Herz schlägt sehr schnell}
  - id: slow_rate
    if: heart_rate < 40
    then: alert(extreme_rate)
    unless: alert(dangerous_rhythm)
    source: ERC 2021, advanced life support
    says: {en: "the rate is {heart_rate} a minute", de: "die Frequenz beträgt {heart_rate}/min"}
    patient: {en: your heart is beating very slowly, de: Ihr Herz schlägt sehr langsam}
  - id: second_degree_block
    if: blocked_p_waves
    then: alert(av_block)
    unless: paced
    source: ACC/AHA/HRS 2018, bradycardia
    says:
      en: blocked P waves suggest second-degree or higher AV block
      de: blockierte P-Wellen sprechen für einen AV-Block mindestens II. Grades
    patient: {en: your heart seems to drop beats, de: bei Ihrem Herzen fallen offenbar Schläge aus}
  - id: slow_rhythm_without_p_waves
    if: heart_rate >= 42 and heart_rate < 55 and not p_waves and not irregular_rhythm and not paced
    then: alert(av_block)
    unless: probability(SBRAD) > 50% or probability(AFL) > 50%
    source: ACC/AHA/HRS 2018, bradycardia
    says:
      en: a slow, regular rhythm without conducted P waves may be complete heart block
      de: ein langsamer, regelmäßiger Rhythmus ohne übergeleitete P-Wellen kann ein totaler AV-Block sein
    patient: {en: your heart is beating slowly in an unusual rhythm, de: Ihr Herz schlägt langsam und in einem ungewöhnlichen Rhythmus}

  # Intervals and conduction
  - id: pr_over_limit
    if: pr_ms > 200 and not atrial_arrhythmia and not paced
    then: prolonged_pr
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: PR is over 200 ms, de: die PQ-Zeit liegt über 200 ms}
  - id: long_pr
    if: [prolonged_pr, pr_ms > 225 or probability(IAVB) > 50%]
    then: IAVB
    unless: blocked_p_waves
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: "PR is {pr_ms} ms", de: "die PQ-Zeit beträgt {pr_ms} ms"}
  - id: block_beyond_first_degree
    if: blocked_p_waves and probability(IAVB) > 50%
    then: not IAVB
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: some P waves are not conducted, de: einzelne P-Wellen werden nicht übergeleitet}
  - id: blocked_conduction
    if: blocked_p_waves and not paced
    then: CD
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: some P waves are not conducted, de: einzelne P-Wellen werden nicht übergeleitet}
  - id: no_long_pr
    if: pr_ms < 180
    then: not IAVB
    source: ACC/AHA/HRS 2018, bradycardia
    says: {en: "PR is only {pr_ms} ms", de: "die PQ-Zeit beträgt nur {pr_ms} ms"}
  - id: short_pr
    if: [sinus_rhythm, not paced, pr_ms < 110 or (pr_ms < 120 and probability(WPW) > 50%)]
    then: short_pr
    source: AHA/ACCF/HRS 2009, part III
    says: {en: "PR is {pr_ms} ms", de: "die PQ-Zeit beträgt {pr_ms} ms"}
  - id: preexcitation
    if: [short_pr, qrs_ms >= 130 or (qrs_ms >= 110 and probability(WPW) > 50%)]
    then: WPW
    source: AHA/ACCF/HRS 2009, part III
    says: {en: PR is short and QRS is wide, de: die PQ-Zeit ist kurz und der QRS-Komplex breit}
  - id: no_preexcitation
    if: pr_ms > 160 and qrs_ms < 105
    then: not WPW
    source: AHA/ACCF/HRS 2009, part III
    says: {en: "PR is {pr_ms} ms and QRS is narrow", de: "die PQ-Zeit beträgt {pr_ms} ms bei schmalem QRS-Komplex"}
  - id: left_block
    if:
      - qrs_shape = left_block and not paced and probability(WPW) < 50%
      - qrs_ms >= 145 or (qrs_ms >= 120 and probability(LBBB) > 50%)
    then: LBBB
    source: AHA/ACCF/HRS 2009, part III
    says:
      en: "QRS is {qrs_ms} ms, negative in V1 and positive in I"
      de: "der QRS-Komplex misst {qrs_ms} ms und ist in V1 negativ, in I positiv"
  - id: no_left_block
    if: qrs_ms < 108
    then: not LBBB
    source: AHA/ACCF/HRS 2009, part III
    says: {en: "QRS is only {qrs_ms} ms", de: "der QRS-Komplex misst nur {qrs_ms} ms"}
  - id: right_block
    if:
      - qrs_shape = right_block and not paced and probability(WPW) < 50%
      - qrs_ms >= 135 or (qrs_ms >= 120 and probability(RBBB) > 50%)
    then: RBBB
    source: AHA/ACCF/HRS 2009, part III
    says:
      en: "QRS is {qrs_ms} ms, with a late R in V1 and a lateral S"
      de: "der QRS-Komplex misst {qrs_ms} ms, mit spätem R in V1 und lateralem S"
  - id: no_right_block
    if: qrs_ms < 108
    then: not RBBB
    source: AHA/ACCF/HRS 2009, part III
    says: {en: "QRS is only {qrs_ms} ms", de: "der QRS-Komplex misst nur {qrs_ms} ms"}
  - id: wide_qrs
    if: not paced and (qrs_ms >= 135 or (qrs_ms >= 120 and probability(CD) > 50%))
    then: CD
    source: AHA/ACCF/HRS 2009, part III
    says: {en: "QRS is {qrs_ms} ms", de: "der QRS-Komplex misst {qrs_ms} ms"}
  - id: fascicular_block
    if:
      - qrs_axis <= -45 and qrs_axis >= -90 and (qrs_ms < 120 or qrs_shape = right_block)
      - not q_waves_inferior and not paced and probability(CD) > 50% and probability(WPW) < 50%
    then: CD
    source: AHA/ACCF/HRS 2009, part III
    says:
      en: "an axis of {qrs_axis}° suggests left anterior fascicular block"
      de: "eine Achse von {qrs_axis}° spricht für einen linksanterioren Hemiblock"
  - id: long_qt
    if: qrs_ms < 120 and not atrial_arrhythmia and (qtc_ms >= 485 or (qtc_ms >= 460 and model_abnormal))
    then: long_qt
    source: AHA/ACCF/HRS 2009, part IV
    says: {en: "QTc is {qtc_ms} ms", de: "die QTc-Zeit beträgt {qtc_ms} ms"}
  - id: very_long_qt
    if: (qtc_ms >= 500 and qrs_ms < 120) or qtc_ms >= 570
    then: alert(very_long_qt)
    unless: probability(AFL) > 50% or heart_rate > 100  # the next atrial wave then passes for the end of T
    source: AHA/ACCF 2010, torsade de pointes
    says: {en: "QTc is {qtc_ms} ms", de: "die QTc-Zeit beträgt {qtc_ms} ms"}
    patient:
      en: your heart seems slow to recover after each beat
      de: Ihr Herz erholt sich nach jedem Schlag offenbar zu langsam

  # What invalidates the plain ST criteria
  - id: left_block_st
    if: not_narrow and (probability(LBBB) > 50% or (qrs_shape = left_block and qrs_ms >= 135))
    then: left_block_st
    unless: paced_st
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there is left bundle branch block, de: es liegt ein Linksschenkelblock vor}
  - id: paced_st
    if: not_narrow and paced
    then: paced_st
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: the ventricles are paced, de: die Kammern werden stimuliert}
  - id: right_block_st
    if: (not_narrow and probability(RBBB) > 50%) or (qrs_ms >= 110 and qrs_shape = right_block)
    then: right_block_st
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there is right bundle branch block, de: es liegt ein Rechtsschenkelblock vor}

  # ST elevation by territory
  - id: anterior_st
    if: anterior_beyond_band or (anterior_at_limit and (probability(MI) > 25% or reciprocal_inferior))
    then: anterior_elevation
    unless: [left_block_st, paced_st, lacks_st_segment]
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: ST is elevated in two contiguous leads of V1 to V4
      de: die ST-Strecke ist in zwei benachbarten Ableitungen von V1 bis V4 angehoben
  - id: inferior_st
    if: >-
      at_least(2, st_II >= 0.14, st_III >= 0.14, st_aVF >= 0.14)
      or (at_least(2, st_II >= 0.1, st_III >= 0.1, st_aVF >= 0.1) and (model_abnormal or st_aVL <= -0.05))
    then: inferior_elevation
    unless: [left_block_st, paced_st, lacks_st_segment]
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: ST is elevated in two of II, III and aVF
      de: die ST-Strecke ist in zwei der Ableitungen II, III und aVF angehoben
  - id: right_block_discordance
    if:
      - right_block_st or (short_pr and probability(WPW) > 50%)
      - st_II < 0.2 and st_III < 0.25 and st_aVF < 0.2 and concordant_st_mv < 0.1 and discordant_st_ratio < 0.2
    then: undercut(inferior_st)
    source: Smith 2012
    says:
      en: the inferior ST elevation is slight, and in proportion to the deep S waves of a wide complex
      de: die inferiore ST-Hebung ist gering und passt zu den tiefen S-Zacken eines breiten Komplexes
  - id: lateral_st
    if: >-
      (st_I >= 0.14 and st_aVL >= 0.14) or (st_V5 >= 0.14 and st_V6 >= 0.14)
      or (((st_I >= 0.1 and st_aVL >= 0.1) or (st_V5 >= 0.1 and st_V6 >= 0.1)) and (model_abnormal or reciprocal_inferior))
    then: lateral_elevation
    unless: [left_block_st, paced_st, lacks_st_segment]
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: ST is elevated in I and aVL, or in V5 and V6
      de: die ST-Strecke ist in I und aVL oder in V5 und V6 angehoben
  - id: anterior_alert
    if: anterior_elevation
    then: alert(st_elevation)
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: "there is anterior ST elevation (V1 {st_V1}, V2 {st_V2}, V3 {st_V3}, V4 {st_V4} mV)"
      de: "es bestehen anteriore ST-Hebungen (V1 {st_V1}; V2 {st_V2}; V3 {st_V3}; V4 {st_V4} mV)"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: inferior_alert
    if: inferior_elevation
    then: alert(st_elevation)
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: "there is inferior ST elevation (III {st_III}, aVF {st_aVF} mV)"
      de: "es bestehen inferiore ST-Hebungen (III {st_III}; aVF {st_aVF} mV)"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: lateral_alert
    if: lateral_elevation
    then: alert(st_elevation)
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: "there is lateral ST elevation (aVL {st_aVL}, V6 {st_V6} mV)"
      de: "es bestehen laterale ST-Hebungen (aVL {st_aVL}; V6 {st_V6} mV)"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: reciprocal_depression
    if: >-
      (inferior_elevation and (st_aVL <= -0.1 or (st_aVL <= -0.05 and model_abnormal)))
      or (anterior_elevation and reciprocal_inferior)
      or (lateral_elevation and reciprocal_inferior)
    then: acute_injury
    unless:
      - (qrs_ms >= 120 or probability(HYP) > 50%) and concordant_st_mv < 0.1 and discordant_st_ratio < 0.25
      - p_wave_shifts_baseline and probability(MI) < 25%
    source: ESC 2023, acute coronary syndromes
    says: {en: there is reciprocal ST depression, de: es bestehen spiegelbildliche ST-Senkungen}
  - id: marked_elevation
    if: >-
      (anterior_elevation and (at_least(2, st_V2 >= 0.3, st_V3 >= 0.3, st_V4 >= 0.2)))
      or (inferior_elevation and at_least(2, st_II >= 0.2, st_III >= 0.2, st_aVF >= 0.2))
      or (lateral_elevation and at_least(2, st_I >= 0.2, st_aVL >= 0.2, st_V5 >= 0.2, st_V6 >= 0.2))
    then: acute_injury
    unless:
      - probability(MI) < 50% and concordant_st_mv < 0.1 and discordant_st_ratio < 0.15
      - p_wave_shifts_baseline and probability(MI) < 25% and not anterior_beyond_band
    source: ESC 2023, acute coronary syndromes
    says: {en: the elevation is marked, de: die Hebung ist ausgeprägt}
  - id: anterior_emergency
    if: anterior_elevation and acute_injury
    then: alert(acute_infarction)
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: "there is anterior ST elevation (V1 {st_V1}, V2 {st_V2}, V3 {st_V3}, V4 {st_V4} mV)"
      de: "es bestehen anteriore ST-Hebungen (V1 {st_V1}; V2 {st_V2}; V3 {st_V3}; V4 {st_V4} mV)"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: inferior_emergency
    if: inferior_elevation and acute_injury
    then: alert(acute_infarction)
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: "there is inferior ST elevation (III {st_III}, aVF {st_aVF} mV)"
      de: "es bestehen inferiore ST-Hebungen (III {st_III}; aVF {st_aVF} mV)"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: lateral_emergency
    if: lateral_elevation and acute_injury
    then: alert(acute_infarction)
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: "there is lateral ST elevation (aVL {st_aVL}, V6 {st_V6} mV)"
      de: "es bestehen laterale ST-Hebungen (aVL {st_aVL}; V6 {st_V6} mV)"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: posterior_st
    if: st_V2 <= -0.12 and st_V3 <= -0.12
    then: alert(st_elevation)
    unless: [right_block_st, left_block_st, paced_st, heart_rate > 130, has_slurred_qrs]
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says:
      en: ST depression in V2 and V3 may be a posterior infarction
      de: die ST-Senkung in V2 und V3 kann einen posterioren Infarkt anzeigen
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: widespread_depression
    if: >-
      at_least(6, st_I <= -0.1, st_II <= -0.1, st_III <= -0.1, st_aVL <= -0.1, st_aVF <= -0.1, st_V2 <= -0.1,
      st_V3 <= -0.1, st_V4 <= -0.1, st_V5 <= -0.1, st_V6 <= -0.1)
    then: alert(st_elevation)
    unless: [qrs_ms >= 120, paced, heart_rate > 130, probability(AFL) > 50%, has_slurred_qrs]
    source: ESC 2023, acute coronary syndromes
    says:
      en: ST depression in six or more leads may be left main or multivessel ischaemia
      de: die ST-Senkung in mindestens sechs Ableitungen kann eine Hauptstamm- oder Mehrgefäßischämie anzeigen
    patient: {en: your heart may be short of blood, de: Ihr Herz könnte zu wenig durchblutet sein}
  - id: paced_concordance  # spikes that are not detected are not subtracted, and can shift the measured ST level
    if: [paced_st, not pacing_spikes or unknown(pacing_spikes), concordant_st_mv >= 0.1 or concordant_depression_mv >= 0.1]
    then: alert(st_elevation)
    unless: lacks_st_segment
    source: Sgarbossa 1996
    says:
      en: the paced beats show concordant ST change (Sgarbossa)
      de: die stimulierten Schläge zeigen konkordante ST-Veränderungen (Sgarbossa)
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: concordant_elevation
    if: [left_block_st or (paced_st and pacing_spikes), concordant_st_mv >= 0.1]
    then: alert(acute_infarction)
    unless: lacks_st_segment
    source: Sgarbossa 1996
    says:
      en: "there is concordant ST elevation of {concordant_st_mv} mV (Sgarbossa)"
      de: "es besteht eine konkordante ST-Hebung von {concordant_st_mv} mV (Sgarbossa)"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: concordant_depression
    if: [left_block_st or (paced_st and pacing_spikes), concordant_depression_mv >= 0.1]
    then: alert(acute_infarction)
    unless: lacks_st_segment
    source: Sgarbossa 1996
    says:
      en: there is concordant ST depression in V1 to V3 (Sgarbossa)
      de: es besteht eine konkordante ST-Senkung in V1 bis V3 (Sgarbossa)
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}
  - id: excessive_discordance
    if: [left_block_st or paced_st, discordant_st_ratio >= 0.3]
    then: alert(st_elevation)
    unless: lacks_st_segment
    source: Smith 2012
    says:
      en: "discordant ST elevation is excessive (ST/S ratio {discordant_st_ratio})"
      de: "die diskordante ST-Hebung ist übermäßig (ST/S-Quotient {discordant_st_ratio})"
    patient: {en: the ECG may show a heart attack in progress, de: das EKG könnte einen frischen Herzinfarkt zeigen}

  # Infarct patterns, repolarisation and voltage
  - id: anterior_injury
    if: anterior_elevation
    then: AMI
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: ST is elevated, de: die ST-Strecke ist angehoben}
  - id: inferior_injury
    if: inferior_elevation
    then: IMI
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: ST is elevated, de: die ST-Strecke ist angehoben}
  - id: lateral_injury
    if: lateral_elevation
    then: LMI
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: ST is elevated, de: die ST-Strecke ist angehoben}
  - id: anterior_q
    if: q_waves_anterior and probability(AMI) > 25%
    then: AMI
    unless: [left_block_st, paced_st]
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there are anterior Q waves, de: es bestehen anteriore Q-Zacken}
  - id: inferior_q
    if: q_waves_inferior and probability(IMI) > 25%
    then: IMI
    unless: [left_block_st, paced_st]
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there are inferior Q waves, de: es bestehen inferiore Q-Zacken}
  - id: lateral_q
    if: q_waves_lateral and probability(LMI) > 25%
    then: LMI
    unless: [left_block_st, paced_st]
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there are lateral Q waves, de: es bestehen laterale Q-Zacken}
  - id: infarct_not_rejected
    if: probability(MI) > 40%
    then: alert(infarct_pattern)
    unless: [alert(acute_infarction), alert(st_elevation)]
    source: a precaution of this pack (model-estimated)
    says: {en: an infarct of unknown age is possible, de: ein Infarkt unklaren Alters ist möglich}
    patient:
      en: it may show an old or recent heart attack
      de: es könnte einen alten oder frischen Herzinfarkt zeigen
  - id: t_inversion
    if: any(t_inversion_anterior, t_inversion_inferior, t_inversion_lateral) and probability(STTC) > 50%
    then: STTC
    source: AHA/ACCF/HRS 2009, part IV
    says: {en: T waves are inverted, de: es bestehen T-Negativierungen}
  - id: anterior_depression
    if: at_least(2, st_V2 <= -0.05, st_V3 <= -0.05, st_V4 <= -0.05) and probability(STTC) > 50%
    then: STTC
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there is anterior ST depression, de: es bestehen anteriore ST-Senkungen}
  - id: inferior_depression
    if: at_least(2, st_II <= -0.05, st_III <= -0.05, st_aVF <= -0.05) and probability(STTC) > 50%
    then: STTC
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there is inferior ST depression, de: es bestehen inferiore ST-Senkungen}
  - id: lateral_depression
    if: ((st_I <= -0.05 and st_aVL <= -0.05) or (st_V5 <= -0.05 and st_V6 <= -0.05)) and probability(STTC) > 50%
    then: STTC
    source: Fourth Universal Definition of Myocardial Infarction, 2018
    says: {en: there is lateral ST depression, de: es bestehen laterale ST-Senkungen}
  - id: sokolow_lyon
    if: sokolow_lyon_mv >= 5 or (sokolow_lyon_mv >= 3.5 and probability(HYP) > 50%)
    then: HYP
    unless: [left_block_st, paced_st, age < 35]
    source: Sokolow and Lyon 1949
    says:
      en: "the Sokolow-Lyon index is {sokolow_lyon_mv} mV"
      de: "der Sokolow-Lyon-Index beträgt {sokolow_lyon_mv} mV"
  - id: cornell
    if: (cornell_mv > 2.8 or (cornell_mv > 2 and sex = female)) and probability(HYP) > 50%
    then: HYP
    unless: [left_block_st, paced_st]
    source: Casale 1987
    says: {en: "the Cornell voltage is {cornell_mv} mV", de: "der Cornell-Index beträgt {cornell_mv} mV"}

  # An ECG that meets any of these criteria is not normal, whatever the network says of its waveform.
  - id: abnormal_criterion
    if: >-
      any(AF, SBRAD, STACH, PACE, PVC, PAC, IAVB, WPW, CD, HYP, long_qt, alert(acute_infarction), alert(st_elevation),
      alert(dangerous_rhythm), alert(extreme_rate), alert(av_block), alert(very_long_qt))
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: a criterion of an abnormal ECG is met, de: ein Kriterium für ein auffälliges EKG ist erfüllt}
  - id: abnormal_rhythm
    if: adult and (heart_rate < 47 or heart_rate > 107 or pause_s >= 2 or (irregular_rhythm and not p_waves))
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: the rate or the rhythm is abnormal, de: die Frequenz oder der Rhythmus ist auffällig}
  - id: abnormal_p_waves
    if: not p_waves or not upright_p_waves
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: no sinus P waves are seen, de: Sinus-P-Wellen sind nicht erkennbar}
  - id: abnormal_pacing
    if: pacing_spikes
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: there are pacing spikes, de: es finden sich Schrittmacherspikes}
  - id: abnormal_axis
    if: qrs_axis < -45 or qrs_axis > 110
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: the axis is markedly deviated, de: die Herzachse weicht deutlich ab}
  - id: abnormal_q_waves
    if: q_waves_anterior or q_waves_inferior or (q_waves_lateral and probability(MI) > 5%)
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: there are pathological Q waves, de: es finden sich pathologische Q-Zacken}
  - id: abnormal_t_waves
    if: any(t_inversion_anterior, t_inversion_inferior, t_inversion_lateral)
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: T waves are inverted, de: es finden sich negative T-Wellen}
  - id: abnormal_st_depression
    if: >-
      at_least(2, st_II <= -0.1, st_III <= -0.1, st_aVF <= -0.1) or (st_I <= -0.1 and st_aVL <= -0.1)
      or at_least(2, st_V2 <= -0.1, st_V3 <= -0.1, st_V4 <= -0.1, st_V5 <= -0.1, st_V6 <= -0.1)
    then: not NORM
    source: AHA/ACCF/HRS 2007
    says: {en: there is ST depression, de: es bestehen ST-Senkungen}
