title: Twelve-lead ECG
caveat: An ECG cannot exclude acute infarction. Not clinically validated.
brief_caveat: Not clinically validated.
patient_caveat: This is a computer's reading, not a diagnosis. A doctor should read the ECG.
patient_advice: Call the emergency number at once if you have chest pain, are short of breath or faint.
brief_advice: With chest pain, breathlessness or fainting, call the emergency number.
words:
  deg: °
  # For a pack that is trained on some of the labels.
  normal_shape: a usual heartbeat shape
  rhythm_not_assessed: Rhythm was not assessed.
groups: {rhythm: Rhythm, intervals: Intervals and axis, morphology: Morphology, st_levels: ST levels, recording: Recording}
hypotheses:
  NORM: {name: normal waveform, subject: a normal waveform, patient: a normal ECG}
  MI: {name: infarct pattern, subject: an infarct pattern, patient: damage from a heart attack}
  STTC: {name: ST/T change, subject: an ST/T change, patient: a change in how the heart recovers between beats}
  CD: {name: conduction disturbance, subject: a conduction disturbance, patient: a delay in the heart's electrical wiring}
  HYP: {name: hypertrophy pattern, subject: a hypertrophy pattern, patient: a thickened heart wall}
  AF:
    name: atrial fibrillation
    patient: an irregular heart rhythm called atrial fibrillation
    action: If it is new, assess rate control and stroke risk.
    patient_action: If this is new to you, see a doctor today.
  AFL:
    name: atrial flutter
    patient: an abnormal heart rhythm called atrial flutter
    action: If it is new, assess rate control and stroke risk.
    patient_action: If this is new to you, see a doctor today.
  IAVB: {name: first-degree AV block, patient: a slow signal from the upper to the lower heart chambers}
  LBBB:
    name: left bundle branch block
    patient: a delayed signal in the left side of the heart
    action: If the block is new, look for heart disease.
    patient_action: If this is new to you, see a doctor soon.
  RBBB: {name: right bundle branch block, patient: a delayed signal in the right side of the heart}
  PVC: {name: ventricular ectopy, patient: extra beats from the lower heart chambers}
  PAC: {name: atrial ectopy, patient: extra beats from the upper heart chambers}
  PACE: {name: paced rhythm, subject: a paced rhythm, patient: a heartbeat driven by a pacemaker}
  WPW:
    name: pre-excitation
    patient: an extra electrical pathway in the heart
    action: Refer for an electrophysiological assessment.
    patient_action: Ask your doctor about seeing a heart specialist.
  SBRAD: {name: sinus bradycardia, patient: a slow heartbeat}
  STACH: {name: sinus tachycardia, patient: a fast heartbeat}
  AMI: {name: anterior infarct pattern, subject: an anterior infarct pattern, patient: damage from a heart attack in the front wall}
  IMI: {name: inferior infarct pattern, subject: an inferior infarct pattern, patient: damage from a heart attack in the lower wall}
  LMI: {name: lateral infarct pattern, subject: a lateral infarct pattern, patient: damage from a heart attack in the side wall}
findings:
  age:
    name: age
    number: {clause: "the age is {value}", if: "the age were {value}"}
  heart_rate:
    name: heart rate
    number: {clause: "the heart rate is {value}", if: "the heart rate were {value}"}
  pause_s:
    name: longest RR interval
    number: {clause: "the longest RR interval is {value}", if: "the longest RR interval were {value}"}
  wide_premature_beats:
    name: number of wide premature beats
    number: {clause: "the number of wide premature beats is {value}", if: "the number of wide premature beats were {value}"}
  narrow_premature_beats:
    name: number of narrow premature beats
    number: {clause: "the number of narrow premature beats is {value}", if: "the number of narrow premature beats were {value}"}
  pr_ms:
    name: PR interval
    number: {clause: "the PR interval is {value}", if: "the PR interval were {value}"}
  qrs_ms:
    name: QRS duration
    number: {clause: "the QRS duration is {value}", if: "the QRS duration were {value}"}
  qt_ms:
    name: QT interval
    number: {clause: "the QT interval is {value}", if: "the QT interval were {value}"}
  qtc_ms:
    name: QTc interval (Fridericia)
    number: {clause: "the QTc interval (Fridericia) is {value}", if: "the QTc interval (Fridericia) were {value}"}
  qrs_axis:
    name: QRS axis
    number: {clause: "the QRS axis is {value}", if: "the QRS axis were {value}"}
  sokolow_lyon_mv:
    name: Sokolow-Lyon index
    number: {clause: "the Sokolow-Lyon index is {value}", if: "the Sokolow-Lyon index were {value}"}
  cornell_mv:
    name: Cornell voltage
    number: {clause: "the Cornell voltage is {value}", if: "the Cornell voltage were {value}"}
  st_I:
    name: ST level in I
    number: {clause: "the ST level in I is {value}", if: "the ST level in I were {value}"}
  st_II:
    name: ST level in II
    number: {clause: "the ST level in II is {value}", if: "the ST level in II were {value}"}
  st_III:
    name: ST level in III
    number: {clause: "the ST level in III is {value}", if: "the ST level in III were {value}"}
  st_aVL:
    name: ST level in aVL
    number: {clause: "the ST level in aVL is {value}", if: "the ST level in aVL were {value}"}
  st_aVF:
    name: ST level in aVF
    number: {clause: "the ST level in aVF is {value}", if: "the ST level in aVF were {value}"}
  st_V1:
    name: ST level in V1
    number: {clause: "the ST level in V1 is {value}", if: "the ST level in V1 were {value}"}
  st_V2:
    name: ST level in V2
    number: {clause: "the ST level in V2 is {value}", if: "the ST level in V2 were {value}"}
  st_V3:
    name: ST level in V3
    number: {clause: "the ST level in V3 is {value}", if: "the ST level in V3 were {value}"}
  st_V4:
    name: ST level in V4
    number: {clause: "the ST level in V4 is {value}", if: "the ST level in V4 were {value}"}
  st_V5:
    name: ST level in V5
    number: {clause: "the ST level in V5 is {value}", if: "the ST level in V5 were {value}"}
  st_V6:
    name: ST level in V6
    number: {clause: "the ST level in V6 is {value}", if: "the ST level in V6 were {value}"}
  concordant_depression_mv:
    name: concordant ST depression
    number: {clause: "the concordant ST depression is {value}", if: "the concordant ST depression were {value}"}
  concordant_st_mv:
    name: concordant ST elevation
    number: {clause: "the concordant ST elevation is {value}", if: "the concordant ST elevation were {value}"}
  discordant_st_ratio:
    name: discordant ST/S ratio
    number: {clause: "the discordant ST/S ratio is {value}", if: "the discordant ST/S ratio were {value}"}
  sex:
    name: sex
    states:
      female: {clause: the patient is female, if: the patient were female}
      male: {clause: the patient is male, if: the patient were male}
  irregular_rhythm:
    name: irregular rhythm
    states:
      present: {clause: the rhythm is irregular, if: the rhythm were irregular}
      absent: {clause: the rhythm is regular, if: the rhythm were regular}
  p_waves:
    name: P waves
    states:
      present: {clause: P waves are present, if: P waves were present}
      absent: {clause: P waves are absent, if: P waves were absent}
  upright_p_waves:
    name: upright P waves in II
    states:
      present: {clause: the P waves in II are upright, if: the P waves in II were upright}
      absent: {clause: the P waves in II are inverted, if: the P waves in II were inverted}
  blocked_p_waves:
    name: blocked P waves
    states:
      present: {clause: some P waves are not conducted, if: some P waves were not conducted}
      absent: {clause: no blocked P wave is seen, if: no blocked P wave were seen}
  pacing_spikes:
    name: pacing spikes
    states:
      present: {clause: pacing spikes are visible, if: pacing spikes were visible}
      absent: {clause: pacing spikes are not visible, if: pacing spikes were not visible}
  q_waves_anterior:
    name: anterior Q waves
    states:
      present: {clause: anterior Q waves are present, if: anterior Q waves were present}
      absent: {clause: anterior Q waves are absent, if: anterior Q waves were absent}
  t_inversion_anterior:
    name: anterior T inversion
    states:
      present: {clause: the anterior T waves are inverted, if: the anterior T waves were inverted}
      absent: {clause: the anterior T waves are not inverted, if: the anterior T waves were not inverted}
  q_waves_inferior:
    name: inferior Q waves
    states:
      present: {clause: inferior Q waves are present, if: inferior Q waves were present}
      absent: {clause: inferior Q waves are absent, if: inferior Q waves were absent}
  t_inversion_inferior:
    name: inferior T inversion
    states:
      present: {clause: the inferior T waves are inverted, if: the inferior T waves were inverted}
      absent: {clause: the inferior T waves are not inverted, if: the inferior T waves were not inverted}
  q_waves_lateral:
    name: lateral Q waves
    states:
      present: {clause: lateral Q waves are present, if: lateral Q waves were present}
      absent: {clause: lateral Q waves are absent, if: lateral Q waves were absent}
  t_inversion_lateral:
    name: lateral T inversion
    states:
      present: {clause: the lateral T waves are inverted, if: the lateral T waves were inverted}
      absent: {clause: the lateral T waves are not inverted, if: the lateral T waves were not inverted}
  qrs_shape:
    name: QRS shape
    states:
      left_block:
        label: as in left bundle branch block
        clause: the QRS shape is that of left bundle branch block
        if: the QRS shape were that of left bundle branch block
      right_block:
        label: as in right bundle branch block
        clause: the QRS shape is that of right bundle branch block
        if: the QRS shape were that of right bundle branch block
      other:
        label: other
        clause: the QRS shape is that of neither bundle branch block
        if: the QRS shape were that of neither bundle branch block
  cable_reversal:
    name: swapped cables
    states:
      none: {label: none, clause: no cables are swapped, if: no cables were swapped}
      arms: {label: both arms, clause: limb cables are swapped, if: limb cables were swapped}
      right_arm_left_leg: {label: right arm and left leg, clause: limb cables are swapped, if: limb cables were swapped}
      right_arm_right_leg: {label: right arm and right leg, clause: limb cables are swapped, if: limb cables were swapped}
      left_arm_right_leg: {label: left arm and right leg, clause: limb cables are swapped, if: limb cables were swapped}
      arm_leg: {label: arms and legs, clause: limb cables are swapped, if: limb cables were swapped}
