title: Transient loss of consciousness
caveat: Estimates are literature-based, not clinically validated.
brief_caveat: Not clinically validated.
patient_caveat: This computer estimate has not been tested on patients; only a doctor can make a diagnosis.
patient_advice: >-
  See a doctor about any blackout, and ask before driving. Call the emergency number if it comes with exercise, chest
  pain or breathlessness, or recovery is slow.
brief_advice: Call the emergency number for a blackout with exercise, chest pain, breathlessness or slow recovery.
close_call: A patient can have more than one kind of episode; video-EEG may decide.
subjects: [the episodes, the patient, the body, the head, the ECG shows, the ECG, you]
groups:
  history: History
  drugs: Drugs
  setting: Setting
  before: Before the episode
  during: During the episode
  after: After the episode
  danger: Signs of an emergency
  examination: Examination
  tests: Tests
  ecg: ECG
words: {deg: degrees, /min: a minute}
hypotheses:
  epilepsy:
    name: epileptic seizure
    subject: an epileptic seizure
    patient: an epileptic seizure
    caution: a dangerous arrhythmia can look like a seizure
    action: Refer to neurology for EEG and MRI, and advise against driving.
    patient_action: See a neurologist, and do not drive or swim alone meanwhile.
  syncope:
    name: syncope
    patient: a faint
    caution: a dangerous cause of syncope is not excluded
    action: Review the ECG and the lying and standing blood pressure.
    patient_action: Ask a doctor to check your heart and blood pressure.
  reflex:
    name: reflex syncope
    patient: a common (reflex) faint
    caution: a faint that looks like a reflex can still have a dangerous cause
    action: Teach trigger avoidance, fluids and counter-pressure manoeuvres.
    patient_action: If you feel faint, lie down and raise your legs.
  orthostatic:
    name: orthostatic syncope
    patient: a faint from low blood pressure on standing
    caution: a postural drop can come from bleeding or accompany heart disease
    action: Review pressure-lowering drugs, restore fluids, and look for blood loss.
    patient_action: Stand up slowly, and have a doctor review your medicines.
  cardiac:
    name: cardiac syncope
    patient: a faint caused by the heart
    action: Admit for ECG monitoring and echocardiography.
    patient_action: Go to hospital today, and do not drive or exercise.
  pnes:
    name: functional (dissociative) seizure
    subject: a functional (dissociative) seizure
    patient: a functional (dissociative) seizure
    caution: a functional seizure does not exclude another illness
    action: Confirm by video-EEG, explain the diagnosis, and offer psychotherapy.
    patient_action: See a neurologist, and bring a video of an episode.
findings:
  age:
    name: age
    definition: The patient's age in years.
    ask: record the patient's age
    number:
      noun: an age of {value}
      clause: the patient is {value} old
      if: the patient were {value} old
      patient: you are {value} old
    states:
      under_35:
        label: under 35
        noun: an age under 35
        clause: the patient is under 35
        if: the patient were under 35
        patient: you are under 35
      35_to_59:
        label: between 35 and 59
        noun: an age between 35 and 59
        clause: the patient is between 35 and 59
        if: the patient were between 35 and 59
        patient: you are between 35 and 59
      60_to_74:
        label: between 60 and 74
        noun: an age between 60 and 74
        clause: the patient is between 60 and 74
        if: the patient were between 60 and 74
        patient: you are between 60 and 74
      75_or_over:
        label: over 74
        noun: an age over 74
        clause: the patient is over 74
        if: the patient were over 74
        patient: you are over 74
  female:
    name: female sex
    definition: The patient is female.
    ask: record the patient's sex
    states:
      present:
        label: female
        noun: female sex
        clause: the patient is female
        if: the patient were female
        patient: you are female
      absent:
        label: not female
        noun: not being female
        clause: the patient is not female
        if: the patient were not female
        patient: you are not female
  psychiatric_history:
    name: psychiatric history
    definition: A psychiatric condition, such as depression or an anxiety disorder, has been diagnosed.
    ask: ask about a psychiatric history
    states:
      present:
        noun: the psychiatric history
        clause: the patient has a psychiatric history
        if: the patient had a psychiatric history
        patient: you have had mental health problems
      absent:
        noun: the absence of a psychiatric history
        clause: the patient has no psychiatric history
        if: the patient had no psychiatric history
        patient: you have had no mental health problems
  trauma_history:
    name: history of psychological trauma
    definition: The patient has been through abuse, violence or another psychological trauma.
    ask: ask about past psychological trauma
    states:
      present:
        noun: the history of trauma
        clause: the patient has a history of psychological trauma
        if: the patient had a history of psychological trauma
        patient: you have been through very distressing events
      absent:
        noun: the absence of past trauma
        clause: the patient has no history of psychological trauma
        if: the patient had no history of psychological trauma
        patient: you report no very distressing events in the past
  febrile_seizures:
    name: febrile seizures in childhood
    definition: The patient had seizures with fever as a young child.
    ask: ask about febrile seizures in childhood
    states:
      present:
        noun: febrile seizures in childhood
        plural: true
        clause: the patient had febrile seizures as a child
        if: the patient had had febrile seizures as a child
        patient: you had seizures with fever as a child
      absent:
        noun: the absence of childhood febrile seizures
        clause: the patient had no febrile seizures as a child
        if: the patient had had no febrile seizures as a child
        patient: you had no seizures with fever as a child
  brain_injury:
    name: earlier brain injury
    definition: There has been a serious head injury, stroke, brain tumour or brain infection.
    ask: ask about earlier brain injury or disease
    states:
      present:
        noun: the earlier brain injury
        clause: the patient has had a brain injury
        if: the patient had had a brain injury
        patient: you have had an injury or illness of the brain
      absent:
        noun: the absence of earlier brain injury
        clause: the patient has had no brain injury
        if: the patient had had no brain injury
        patient: you have had no injury or illness of the brain
  heart_disease:
    name: known heart disease
    definition: A structural, ischaemic or rhythm disorder of the heart has been diagnosed.
    ask: ask about known heart disease
    states:
      present:
        noun: known heart disease
        clause: the patient has known heart disease
        if: the patient had known heart disease
        patient: you have a heart condition
      absent:
        noun: the absence of heart disease
        clause: the patient has no known heart disease
        if: the patient had no known heart disease
        patient: you have no known heart condition
  upright_only:
    name: onset only when upright
    definition: The episodes begin only while standing, walking or sitting upright.
    ask: ask whether the episodes occur only when upright
    states:
      present:
        noun: onset only when upright
        clause: the episodes occur only when upright
        if: the episodes occurred only when upright
        patient: the episodes happen only when you are upright
      absent:
        noun: onset regardless of posture
        clause: the episodes are not confined to an upright posture
        if: the episodes were not confined to an upright posture
        patient: the episodes do not only happen when you are upright
  relieved_by_lying_down:
    name: relief on lying down
    definition: Sitting or lying down eases the symptoms or averts the episode.
    ask: ask whether lying down eases the symptoms
    states:
      present:
        noun: relief on lying down
        clause: the episodes ease on lying down
        if: the episodes eased on lying down
        patient: the episodes ease when you lie down
      absent:
        noun: the lack of relief on lying down
        clause: the episodes do not ease on lying down
        if: the episodes did not ease on lying down
        patient: the episodes do not ease when you lie down
  situational_trigger:
    name: situational trigger
    definition: >-
      The episodes follow long standing, heat, coughing, passing urine, or a brief outside stimulus such as a needle
      or a minor injury. Pain from within the body, such as headache or abdominal pain, does not count.
    ask: ask about triggers such as long standing, heat or a needle
    states:
      present:
        noun: a situational trigger
        clause: the episodes follow a situational trigger
        if: the episodes followed a situational trigger
        patient: the episodes follow things like long standing, heat or a needle
      absent:
        noun: the absence of a situational trigger
        clause: the episodes have no situational trigger
        if: the episodes had no situational trigger
        patient: the episodes do not follow things like long standing, heat or a needle
  emotional_trigger:
    name: emotional trigger
    definition: The episodes follow stress, conflict or strong emotion.
    ask: ask about emotional triggers
    states:
      present:
        noun: an emotional trigger
        clause: the episodes follow emotional stress
        if: the episodes followed emotional stress
        patient: the episodes follow stress or strong feelings
      absent:
        noun: the absence of an emotional trigger
        clause: the episodes have no emotional trigger
        if: the episodes had no emotional trigger
        patient: the episodes do not follow stress or strong feelings
  onset_from_sleep:
    name: onset from sleep
    definition: At least one episode arose out of sleep.
    ask: ask whether episodes arise from sleep
    states:
      present:
        noun: onset from sleep
        clause: the episodes arise from sleep
        if: the episodes arose from sleep
        patient: the episodes can start while you sleep
      absent:
        noun: the absence of onset from sleep
        clause: the episodes do not arise from sleep
        if: the episodes did not arise from sleep
        patient: the episodes do not start while you sleep
  lightheadedness:
    name: light-headedness beforehand
    definition: The patient feels dizzy or faint, or vision dims, just before the episode.
    ask: ask about light-headedness beforehand
    states:
      present:
        noun: light-headedness beforehand
        clause: the episodes begin with light-headedness
        if: the episodes began with light-headedness
        patient: you feel light-headed beforehand
      absent:
        noun: the absence of light-headedness
        clause: the episodes begin without light-headedness
        if: the episodes began without light-headedness
        patient: you do not feel light-headed beforehand
  sweating:
    name: sweating beforehand
    definition: The patient sweats or feels hot and clammy just before the episode.
    ask: ask about sweating beforehand
    states:
      present:
        noun: sweating beforehand
        clause: the patient sweats beforehand
        if: the patient sweated beforehand
        patient: you sweat beforehand
      absent:
        noun: the absence of sweating
        clause: the patient does not sweat beforehand
        if: the patient did not sweat beforehand
        patient: you do not sweat beforehand
  nausea:
    name: nausea beforehand
    definition: The patient feels sick just before the episode.
    ask: ask about nausea beforehand
    states:
      present:
        noun: nausea beforehand
        clause: the patient feels nauseated beforehand
        if: the patient felt nauseated beforehand
        patient: you feel sick beforehand
      absent:
        noun: the absence of nausea
        clause: the patient has no nausea beforehand
        if: the patient had no nausea beforehand
        patient: you do not feel sick beforehand
  pallor:
    name: pallor
    definition: A witness sees the patient turn pale before or during the episode.
    ask: ask a witness about pallor
    states:
      present:
        noun: pallor
        clause: the patient turns pale
        if: the patient turned pale
        patient: you turn pale
      absent:
        noun: the absence of pallor
        clause: the patient does not turn pale
        if: the patient did not turn pale
        patient: you do not turn pale
  palpitations:
    name: palpitations beforehand
    definition: The heart races, pounds or skips just before the episode.
    ask: ask about palpitations beforehand
    states:
      present:
        noun: palpitations beforehand
        plural: true
        clause: the patient has palpitations beforehand
        if: the patient had palpitations beforehand
        patient: you feel your heart race or pound beforehand
      absent:
        noun: the absence of palpitations
        clause: the patient has no palpitations beforehand
        if: the patient had no palpitations beforehand
        patient: you do not feel your heart race beforehand
  deja_vu:
    name: déjà vu beforehand
    definition: An intense feeling of familiarity or strangeness comes just before the episode.
    ask: ask about déjà vu beforehand
    states:
      present:
        noun: déjà vu beforehand
        clause: the episodes begin with déjà vu
        if: the episodes began with déjà vu
        patient: you have a strong feeling of having been there before
      absent:
        noun: the absence of déjà vu
        clause: the episodes begin without déjà vu
        if: the episodes began without déjà vu
        patient: you have no strange feeling of familiarity beforehand
  panic_symptoms:
    name: panic symptoms
    definition: Intense fear, fear of dying or of losing control comes with the episode.
    ask: ask about panic symptoms
    states:
      present:
        noun: panic symptoms
        plural: true
        clause: the episodes come with panic symptoms
        if: the episodes came with panic symptoms
        patient: you feel panic around the episodes
      absent:
        noun: the absence of panic symptoms
        clause: the episodes come without panic symptoms
        if: the episodes came without panic symptoms
        patient: you feel no panic around the episodes
  hyperventilation:
    name: hyperventilation
    definition: The patient breathes fast or deeply before or during the episode.
    ask: ask about hyperventilation
    states:
      present:
        noun: the hyperventilation
        clause: the patient hyperventilates
        if: the patient hyperventilated
        patient: you breathe very fast around the episodes
      absent:
        noun: the absence of hyperventilation
        clause: the patient does not hyperventilate
        if: the patient did not hyperventilate
        patient: you do not breathe unusually fast
  eyes_closed:
    name: eye closure
    definition: The eyes stay closed for most of the episode.
    ask: ask a witness whether the eyes stay closed
    states:
      present:
        noun: closed eyes
        plural: true
        clause: the eyes stay closed
        if: the eyes stayed closed
        patient: your eyes stay closed
      absent:
        noun: open eyes
        plural: true
        clause: the eyes stay open
        if: the eyes stayed open
        patient: your eyes stay open
  head_turning:
    name: head turning
    definition: The head turns forcibly to one side and stays there.
    ask: ask a witness about forced head turning
    states:
      present:
        noun: head turning
        clause: the head turns to one side
        if: the head turned to one side
        patient: your head turns to one side
      absent:
        noun: the absence of head turning
        clause: the head does not turn to one side
        if: the head did not turn to one side
        patient: your head does not turn to one side
  tonic_posture:
    name: stiffening
    definition: The body or limbs stiffen or hold an unusual posture.
    ask: ask a witness about stiffening
    states:
      present:
        noun: stiffening
        clause: the body stiffens
        if: the body stiffened
        patient: your body goes stiff
      absent:
        noun: the absence of stiffening
        clause: the body does not stiffen
        if: the body did not stiffen
        patient: your body does not go stiff
  prolonged_jerking:
    name: prolonged jerking
    definition: The limbs jerk more than about twenty times; a few brief jerks do not count.
    ask: ask a witness how long any jerking lasts
    states:
      present:
        label: more than twenty jerks
        noun: prolonged jerking
        clause: there is prolonged jerking
        if: there were prolonged jerking
        patient: your arms or legs jerk for a long time
      absent:
        label: a few jerks or none
        noun: the absence of prolonged jerking
        clause: there is no prolonged jerking
        if: there were no prolonged jerking
        patient: your arms and legs do not jerk for long
  loss_of_tone:
    name: loss of tone
    definition: The body goes limp and slumps.
    ask: ask a witness whether the patient goes limp
    states:
      present:
        noun: loss of tone
        clause: the patient goes limp
        if: the patient went limp
        patient: you go limp
      absent:
        noun: preserved tone
        clause: the patient does not go limp
        if: the patient did not go limp
        patient: you do not go limp
  asynchronous_movements:
    name: asynchronous movements
    definition: The limbs move out of step with each other.
    ask: ask a witness whether the limbs move out of step
    states:
      present:
        noun: asynchronous movements
        plural: true
        clause: the limbs move asynchronously
        if: the limbs moved asynchronously
        patient: your arms and legs move out of step
      absent:
        noun: the absence of asynchronous movements
        clause: there are no asynchronous movements
        if: there were no asynchronous movements
        patient: your arms and legs do not move out of step
  side_to_side_movement:
    name: side-to-side movement
    definition: The head or body shakes from side to side.
    ask: ask a witness about side-to-side movement
    states:
      present:
        noun: side-to-side movement
        clause: the head or trunk moves from side to side
        if: the head or trunk moved from side to side
        patient: your head or body shakes from side to side
      absent:
        noun: the absence of side-to-side movement
        clause: there is no side-to-side movement
        if: there were no side-to-side movement
        patient: your head and body do not shake from side to side
  pelvic_thrusting:
    name: pelvic thrusting
    definition: The pelvis thrusts rhythmically.
    ask: ask a witness about pelvic thrusting
    states:
      present:
        noun: pelvic thrusting
        clause: there is pelvic thrusting
        if: there were pelvic thrusting
        patient: your hips move back and forth
      absent:
        noun: the absence of pelvic thrusting
        clause: there is no pelvic thrusting
        if: there were no pelvic thrusting
        patient: your hips do not move back and forth
  fluctuating_course:
    name: fluctuating course
    definition: The movements wax and wane, or stop and start, within one episode.
    ask: ask a witness whether the episode waxes and wanes
    states:
      present:
        noun: a fluctuating course
        clause: the episodes wax and wane
        if: the episodes waxed and waned
        patient: the episodes come in waves
      absent:
        noun: a steady course
        clause: the episodes do not wax and wane
        if: the episodes did not wax and wane
        patient: the episodes do not come in waves
  ictal_crying:
    name: crying during the episode
    definition: The patient weeps during the episode; a single cry at its start does not count.
    ask: ask a witness about crying during the episode
    states:
      present:
        noun: crying during the episode
        clause: the patient weeps during the episode
        if: the patient wept during the episode
        patient: you cry during the episodes
      absent:
        noun: the absence of crying
        clause: the patient does not weep during the episode
        if: the patient did not weep during the episode
        patient: you do not cry during the episodes
  over_two_minutes:
    name: duration over two minutes
    definition: The patient is unresponsive for more than two minutes.
    ask: ask how long the episodes last
    states:
      present:
        label: over two minutes
        noun: the long duration
        clause: the episodes last over two minutes
        if: the episodes lasted over two minutes
        patient: the episodes last more than two minutes
      absent:
        label: two minutes at most
        noun: the short duration
        clause: the episodes last two minutes at most
        if: the episodes lasted two minutes at most
        patient: the episodes are over within two minutes
  recalls_event:
    name: recall of the episode
    definition: The patient remembers what happened while they seemed unconscious.
    ask: ask whether the patient recalls the episode itself
    states:
      present:
        noun: recall of the episode
        clause: the patient recalls the episode
        if: the patient recalled the episode
        patient: you remember what happens during the episodes
      absent:
        noun: amnesia for the episode
        clause: the patient does not recall the episode
        if: the patient did not recall the episode
        patient: you do not remember what happens during the episodes
  lateral_tongue_bite:
    name: lateral tongue bite
    definition: The side of the tongue is bitten; a bite at the tip does not count.
    ask: check for a lateral tongue bite
    states:
      present:
        noun: a lateral tongue bite
        clause: the side of the tongue is bitten
        if: the side of the tongue were bitten
        patient: you have bitten the side of your tongue
      absent:
        noun: the absence of a lateral tongue bite
        clause: there is no lateral tongue bite
        if: there were no lateral tongue bite
        patient: you have not bitten the side of your tongue
  urinary_incontinence:
    name: urinary incontinence
    definition: Urine is passed during the episode.
    ask: ask about urinary incontinence
    states:
      present:
        noun: urinary incontinence
        clause: there is urinary incontinence
        if: there were urinary incontinence
        patient: you lose urine during the episodes
      absent:
        noun: preserved continence
        clause: there is no urinary incontinence
        if: there were no urinary incontinence
        patient: you do not lose urine during the episodes
  postictal_confusion:
    name: confusion afterwards
    definition: The patient is confused or disoriented for minutes or longer afterwards.
    ask: ask about confusion afterwards
    states:
      present:
        noun: confusion afterwards
        clause: the patient is confused afterwards
        if: the patient were confused afterwards
        patient: you are confused afterwards
      absent:
        noun: quick reorientation
        clause: the patient is quickly reoriented
        if: the patient were quickly reoriented
        patient: you are clear-headed soon afterwards
  stertorous_breathing:
    name: stertorous breathing afterwards
    definition: Breathing is deep, loud and snoring after the episode.
    ask: ask a witness about loud, snoring breaths afterwards
    states:
      present:
        noun: stertorous breathing afterwards
        clause: breathing is stertorous afterwards
        if: breathing were stertorous afterwards
        patient: you breathe loudly, as if snoring, afterwards
      absent:
        noun: quiet breathing afterwards
        clause: breathing is quiet afterwards
        if: breathing were quiet afterwards
        patient: you breathe quietly afterwards
  eeg_epileptiform:
    name: epileptiform EEG
    definition: An EEG shows clear epileptiform discharges, such as spikes or spike-waves.
    ask: obtain an EEG
    states:
      present:
        label: epileptiform
        noun: the epileptiform EEG
        clause: the EEG shows epileptiform discharges
        if: the EEG showed epileptiform discharges
        patient: your brain-wave test (EEG) shows patterns seen in epilepsy
      absent:
        label: not epileptiform
        noun: the EEG without epileptiform discharges
        clause: the EEG shows no epileptiform discharges
        if: the EEG showed no epileptiform discharges
        patient: your brain-wave test (EEG) shows no patterns seen in epilepsy
  abnormal_ecg:
    name: abnormal ECG
    definition: A 12-lead ECG is abnormal. Absent means that one was recorded and is normal.
    ask: obtain a 12-lead ECG
    states:
      present:
        label: abnormal
        noun: the abnormal ECG
        clause: the ECG is abnormal
        if: the ECG were abnormal
        patient: your heart tracing (ECG) is not normal
      absent:
        label: normal
        noun: the normal ECG
        clause: the ECG is normal
        if: the ECG were normal
        patient: your heart tracing (ECG) is normal
  heart_failure:
    name: heart failure
    definition: There is a history or there are signs of heart failure.
    ask: check for heart failure
    states:
      present:
        noun: heart failure
        clause: the patient has heart failure
        if: the patient had heart failure
        patient: you have a weak heart
      absent:
        noun: the absence of heart failure
        clause: the patient has no heart failure
        if: the patient had no heart failure
        patient: you have no signs of a weak heart
  during_exertion:
    name: onset during exertion
    definition: Consciousness was lost during physical exertion, not after it.
    ask: ask whether consciousness was lost during exertion
    states:
      present:
        noun: onset during exertion
        clause: consciousness was lost during exertion
        if: consciousness had been lost during exertion
        patient: you passed out while exerting yourself
      absent:
        noun: onset without exertion
        clause: consciousness was not lost during exertion
        if: consciousness had not been lost during exertion
        patient: you did not pass out while exerting yourself
  family_sudden_death:
    name: family history of sudden cardiac death
    definition: A relative died suddenly of a cardiac cause under 40, or has an inherited heart condition.
    ask: ask about sudden death or inherited heart disease in the family
    states:
      present:
        noun: the family history of sudden cardiac death
        clause: there is a family history of sudden cardiac death
        if: there were a family history of sudden cardiac death
        patient: a relative died suddenly or has an inherited heart condition
      absent:
        noun: the clear cardiac family history
        clause: there is no family history of sudden cardiac death
        if: there were no family history of sudden cardiac death
        patient: no relative died suddenly or has an inherited heart condition
  new_breathlessness:
    name: new breathlessness
    definition: The patient has new or unexplained breathlessness.
    ask: ask about new breathlessness
    states:
      present:
        noun: new breathlessness
        clause: the patient is newly breathless
        if: the patient were newly breathless
        patient: you have become short of breath
      absent:
        noun: the absence of breathlessness
        clause: the patient is not newly breathless
        if: the patient were not newly breathless
        patient: you have not become short of breath
  heart_murmur:
    name: heart murmur
    definition: A murmur is heard on auscultation.
    ask: listen for a heart murmur
    states:
      present:
        noun: the heart murmur
        clause: there is a heart murmur
        if: there were a heart murmur
        patient: you have a heart murmur
      absent:
        noun: the absence of a murmur
        clause: no murmur is detected
        if: no murmur were detected
        patient: no heart murmur was heard
  chest_pain:
    name: chest pain
    definition: Chest pain comes before or with the episode.
    ask: ask about chest pain
    states:
      present:
        noun: chest pain
        clause: the patient has chest pain
        if: the patient had chest pain
        patient: you have chest pain
      absent:
        noun: the absence of chest pain
        clause: the patient has no chest pain
        if: the patient had no chest pain
        patient: you have no chest pain
  onset_lying_down:
    name: onset while lying down
    definition: Consciousness was lost while lying down and awake.
    ask: ask whether an episode began while lying down
    states:
      present:
        noun: onset while lying down
        clause: an episode began while lying down
        if: an episode had begun while lying down
        patient: you passed out while lying down
      absent:
        noun: the absence of onset while lying down
        clause: no episode began while lying down
        if: no episode had begun while lying down
        patient: you did not pass out while lying down
  no_warning:
    name: onset without warning
    definition: Consciousness was lost with no prodrome, or with one of under 10 seconds.
    ask: ask whether there was any warning before the collapse
    states:
      present:
        noun: the lack of warning
        clause: there was no warning
        if: there had been no warning
        patient: you passed out without warning
      absent:
        noun: the warning beforehand
        clause: there was a warning
        if: there had been a warning
        patient: you felt it coming on
  on_standing_up:
    name: onset on standing up
    definition: The episodes begin within minutes of standing up.
    ask: ask whether the episodes come just after standing up
    states:
      present:
        noun: onset on standing up
        clause: the episodes follow standing up
        if: the episodes followed standing up
        patient: the episodes come just after you stand up
      absent:
        noun: onset unrelated to standing up
        clause: the episodes do not follow standing up
        if: the episodes did not follow standing up
        patient: the episodes do not come just after you stand up
  postural_bp_drop:
    name: postural drop in blood pressure
    definition: Standing lowers the pressure by 20 mmHg systolic or 10 diastolic, or to below 90 systolic.
    ask: measure the blood pressure lying, then standing for three minutes
    states:
      present:
        noun: the postural pressure drop
        clause: the blood pressure drops on standing
        if: the blood pressure dropped on standing
        patient: your blood pressure drops when you stand
      absent:
        noun: stable pressure on standing
        clause: the blood pressure holds on standing
        if: the blood pressure held on standing
        patient: your blood pressure stays steady when you stand
  neck_pressure_trigger:
    name: neck pressure as a trigger
    definition: The episodes follow head turning, shaving or a tight collar.
    ask: ask whether turning the head, shaving or a tight collar sets it off
    states:
      present:
        noun: the neck pressure trigger
        clause: the episodes follow pressure on the neck
        if: the episodes followed pressure on the neck
        patient: the episodes follow pressure on your neck
      absent:
        noun: the absence of a neck trigger
        clause: the episodes do not follow neck pressure
        if: the episodes did not follow neck pressure
        patient: the episodes do not follow pressure on your neck
  hypotensive_drug:
    name: pressure-lowering drug
    definition: The patient takes a drug that lowers the blood pressure.
    ask: ask about drugs that lower the blood pressure, and recent changes in dose
    states:
      present:
        noun: the pressure-lowering drug
        clause: the patient takes a pressure-lowering drug
        if: the patient took a pressure-lowering drug
        patient: you take a medicine that lowers blood pressure
      absent:
        noun: the absence of pressure-lowering drugs
        clause: the patient takes no pressure-lowering drug
        if: the patient took no pressure-lowering drug
        patient: you take no medicine that lowers blood pressure
  autonomic_disease:
    name: autonomic disease
    definition: The patient has Parkinson's disease, multiple system atrophy or an autonomic neuropathy.
    ask: ask about Parkinson's disease or an autonomic neuropathy
    states:
      present:
        noun: the autonomic disease
        clause: the patient has an autonomic disease
        if: the patient had an autonomic disease
        patient: you have a nerve condition that affects blood pressure
      absent:
        noun: the absence of autonomic disease
        clause: the patient has no autonomic disease
        if: the patient had no autonomic disease
        patient: you have no nerve condition that affects blood pressure
  volume_loss:
    name: recent fluid loss
    definition: There has been recent diarrhoea, vomiting or poor intake.
    ask: ask about recent diarrhoea, vomiting or poor intake
    states:
      present:
        noun: the recent fluid loss
        clause: the patient has recently lost fluid
        if: the patient had recently lost fluid
        patient: you have lost fluid or drunk too little
      absent:
        noun: the absence of fluid loss
        clause: the patient has not lost fluid
        if: the patient had not lost fluid
        patient: you have not lost fluid
  qt_prolonging_drug:
    name: QT-prolonging drug
    definition: The patient takes a drug that prolongs the QT interval.
    ask: check the medication for QT-prolonging drugs
    states:
      present:
        noun: the QT-prolonging drug
        clause: the patient takes a QT-prolonging drug
        if: the patient took a QT-prolonging drug
        patient: you take a medicine that can disturb the heart rhythm
      absent:
        noun: the absence of QT-prolonging drugs
        clause: the patient takes no QT-prolonging drug
        if: the patient took no QT-prolonging drug
        patient: you take no medicine that disturbs the heart rhythm
  cyanosis:
    name: cyanosis
    definition: A witness sees the patient turn blue.
    ask: ask a witness whether the patient turned blue
    states:
      present:
        noun: cyanosis
        clause: the patient turns blue
        if: the patient turned blue
        patient: you turn blue
      absent:
        noun: the absence of cyanosis
        clause: the patient does not turn blue
        if: the patient did not turn blue
        patient: you do not turn blue
  automatisms:
    name: staring or automatisms
    definition: The patient stares, smacks the lips, chews or fumbles during the episode.
    ask: ask a witness about staring, lip smacking, chewing or fumbling
    states:
      present:
        noun: staring or automatisms
        plural: true
        clause: the patient stares or has automatisms
        if: the patient stared or had automatisms
        patient: you stare, chew or fumble during the episodes
      absent:
        noun: the absence of automatisms
        clause: there are no automatisms
        if: there were no automatisms
        patient: you do not stare, chew or fumble
  other_aura:
    name: focal aura
    definition: A smell, taste, rising sensation, or one-sided tingling or twitching comes first.
    ask: ask whether a smell, taste, rising sensation or one-sided tingling comes first
    states:
      present:
        noun: the focal aura
        clause: the episodes begin with a focal aura
        if: the episodes began with a focal aura
        patient: you notice an odd smell, taste or sensation first
      absent:
        noun: the absence of an aura
        clause: the episodes begin without an aura
        if: the episodes began without an aura
        patient: you notice no odd smell, taste or sensation first
  known_epilepsy:
    name: known epilepsy
    definition: Epilepsy has been diagnosed.
    ask: ask whether epilepsy has been diagnosed
    states:
      present:
        noun: known epilepsy
        clause: the patient has known epilepsy
        if: the patient had known epilepsy
        patient: you have been diagnosed with epilepsy
      absent:
        noun: the absence of known epilepsy
        clause: the patient has no known epilepsy
        if: the patient had no known epilepsy
        patient: you have not been diagnosed with epilepsy
  first_episode:
    name: first episode
    definition: There has been no earlier episode.
    ask: ask whether this has happened before
    states:
      present:
        noun: the lack of earlier episodes
        clause: this is the first episode
        if: this were the first episode
        patient: this has not happened to you before
      absent:
        noun: the earlier episodes
        plural: true
        clause: there have been earlier episodes
        if: there had been earlier episodes
        patient: this has happened to you before
  frequent_episodes:
    name: weekly or more frequent episodes
    definition: Episodes occur weekly or more often.
    ask: ask how often the episodes occur
    states:
      present:
        label: weekly or more often
        noun: the frequent episodes
        plural: true
        clause: the episodes occur at least weekly
        if: the episodes occurred at least weekly
        patient: the episodes happen every week or more
      absent:
        label: less often
        noun: the infrequent episodes
        plural: true
        clause: the episodes are less than weekly
        if: the episodes were less than weekly
        patient: the episodes happen less than once a week
  severe_headache:
    name: severe headache
    definition: There is a new severe or progressive headache, or a stiff neck.
    ask: ask about a new severe headache or a stiff neck
    states:
      present:
        noun: the severe headache
        clause: the patient has a severe headache
        if: the patient had a severe headache
        patient: you have a severe headache or a stiff neck
      absent:
        noun: the absence of severe headache
        clause: the patient has no severe headache
        if: the patient had no severe headache
        patient: you have no severe headache
  abdominal_or_back_pain:
    name: abdominal or back pain
    definition: There is new severe abdominal, flank or back pain.
    ask: ask about new severe pain in the abdomen, flank or back
    states:
      present:
        noun: abdominal or back pain
        clause: the patient has severe abdominal or back pain
        if: the patient had severe abdominal or back pain
        patient: you have severe pain in your belly or back
      absent:
        noun: the absence of abdominal pain
        clause: the patient has no abdominal or back pain
        if: the patient had no abdominal or back pain
        patient: you have no severe pain in your belly or back
  bleeding:
    name: bleeding
    definition: There is black or bloody stool, vomited blood, other bleeding, or marked anaemia.
    ask: ask about black or bloody stool, vomited blood or other bleeding
    states:
      present:
        noun: the bleeding
        clause: there is bleeding or marked anaemia
        if: there were bleeding or marked anaemia
        patient: you have lost blood
      absent:
        noun: the absence of bleeding
        clause: there is no sign of bleeding
        if: there were no sign of bleeding
        patient: you have no sign of bleeding
  focal_neurological_sign:
    name: focal neurological sign
    definition: There is a new weakness, speech or visual disturbance, cranial nerve sign or papilloedema.
    ask: examine for weakness, and for disturbed speech or vision
    states:
      present:
        noun: the focal neurological sign
        clause: there is a new focal neurological sign
        if: there were a new focal neurological sign
        patient: you have new weakness, or trouble with speech or sight
      absent:
        noun: the absence of focal signs
        clause: there is no focal neurological sign
        if: there were no focal neurological sign
        patient: you have no new weakness, or trouble with speech or sight
  not_recovered:
    name: incomplete recovery
    definition: The patient has not returned to their usual state.
    ask: check whether the patient is back to their usual state
    states:
      present:
        noun: the incomplete recovery
        clause: the patient has not fully recovered
        if: the patient had not fully recovered
        patient: you are not yet back to normal
      absent:
        noun: the full recovery
        clause: the patient has fully recovered
        if: the patient had fully recovered
        patient: you are back to normal
  head_injury:
    name: head injury
    definition: The head was injured in the episode.
    ask: check whether the head was injured
    states:
      present:
        noun: the head injury
        clause: the head was injured
        if: the head had been injured
        patient: you hurt your head
      absent:
        noun: the absence of head injury
        clause: the head was not injured
        if: the head had not been injured
        patient: you did not hurt your head
  embolism_risk:
    name: risk of thrombosis
    definition: There is recent surgery or immobility, a swollen leg, or an earlier thrombosis.
    ask: ask about recent surgery, immobility, a swollen leg or an earlier thrombosis
    states:
      present:
        noun: the risk of thrombosis
        clause: the patient is at risk of thrombosis
        if: the patient were at risk of thrombosis
        patient: you have a raised risk of blood clots
      absent:
        noun: the absence of thrombotic risk
        clause: the patient has no thrombotic risk factor
        if: the patient had no thrombotic risk factor
        patient: you have no raised risk of blood clots
  known_cancer:
    name: cancer
    definition: The patient has or has had cancer.
    ask: ask about past or present cancer
    states:
      present:
        noun: the history of cancer
        clause: the patient has a history of cancer
        if: the patient had a history of cancer
        patient: you have or have had cancer
      absent:
        noun: the absence of cancer
        clause: the patient has no history of cancer
        if: the patient had no history of cancer
        patient: you have not had cancer
  pregnancy:
    name: possible pregnancy
    definition: The patient is or may be pregnant.
    ask: ask whether the patient could be pregnant
    states:
      present:
        noun: the possible pregnancy
        clause: the patient is or may be pregnant
        if: the patient were pregnant
        patient: you are or may be pregnant
      absent:
        noun: the absence of pregnancy
        clause: the patient is not pregnant
        if: the patient were not pregnant
        patient: you are not pregnant
  glucose_lowering_drug:
    name: insulin or sulfonylurea
    definition: The patient takes insulin or a sulfonylurea.
    ask: ask about insulin or a sulfonylurea
    states:
      present:
        noun: the glucose-lowering drug
        clause: the patient takes insulin or a sulfonylurea
        if: the patient took insulin or a sulfonylurea
        patient: you take a medicine that lowers blood sugar
      absent:
        noun: the absence of glucose-lowering drugs
        clause: the patient takes no insulin or sulfonylurea
        if: the patient took no insulin or sulfonylurea
        patient: you take no medicine that lowers blood sugar
  intoxication_or_withdrawal:
    name: intoxication or withdrawal
    definition: Intoxication, overdose or withdrawal is suspected.
    ask: ask about alcohol, drugs, overdose and withdrawal
    states:
      present:
        noun: suspected intoxication or withdrawal
        clause: intoxication or withdrawal is suspected
        if: intoxication or withdrawal were suspected
        patient: alcohol, a drug or its withdrawal may be involved
      absent:
        noun: the absence of intoxication
        clause: no intoxication or withdrawal is suspected
        if: no intoxication or withdrawal were suspected
        patient: alcohol and drugs do not seem to be involved
  troponin_raised:
    name: raised troponin
    definition: Troponin is above the assay's 99th percentile.
    ask: measure troponin
    states:
      present:
        label: raised
        noun: the raised troponin
        clause: troponin is raised
        if: troponin were raised
        patient: a blood test shows strain on your heart
      absent:
        label: normal
        noun: the normal troponin
        clause: troponin is normal
        if: troponin were normal
        patient: a blood test shows no strain on your heart
  ecg_conduction_block:
    name: conduction block
    definition: The ECG shows Mobitz II or complete block, a pause over 3 seconds, or a bundle branch block.
    ask: check the ECG for AV block, pauses and bundle branch block
    states:
      present:
        noun: the conduction block
        clause: the ECG shows a conduction block
        if: the ECG showed a conduction block
        patient: your heart tracing (ECG) shows blocked heart signals
      absent:
        noun: the absence of conduction block
        clause: the ECG shows no conduction block
        if: the ECG showed no conduction block
        patient: your heart tracing (ECG) shows no blocked heart signals
  ecg_arrhythmia:
    name: tachyarrhythmia
    definition: The ECG shows atrial fibrillation or flutter, or a supraventricular or ventricular tachycardia.
    ask: check the ECG for atrial fibrillation, flutter or another tachyarrhythmia
    states:
      present:
        noun: the arrhythmia on the ECG
        clause: the ECG shows a tachyarrhythmia
        if: the ECG showed a tachyarrhythmia
        patient: your heart tracing (ECG) shows an abnormal rhythm
      absent:
        noun: the absence of a tachyarrhythmia
        clause: the ECG shows no tachyarrhythmia
        if: the ECG showed no tachyarrhythmia
        patient: your heart tracing (ECG) shows no fast, abnormal rhythm
  ecg_ischaemia:
    name: ischaemic ECG changes
    definition: The ECG shows ST deviation, pathological Q waves or new T-wave inversion.
    ask: check the ECG for ST deviation, Q waves and T-wave inversion
    states:
      present:
        noun: the ischaemic ECG changes
        plural: true
        clause: the ECG shows signs of ischaemia
        if: the ECG showed signs of ischaemia
        patient: your heart tracing (ECG) suggests poor blood flow to the heart
      absent:
        noun: the absence of ischaemic changes
        clause: the ECG shows no ischaemia
        if: the ECG showed no ischaemia
        patient: your heart tracing (ECG) does not suggest poor blood flow
  ecg_inherited_pattern:
    name: arrhythmogenic ECG pattern
    definition: >-
      The ECG shows a long or short QT, a Brugada pattern, pre-excitation, epsilon waves or marked hypertrophy.
    ask: check the ECG for a long QT, a Brugada pattern, pre-excitation and hypertrophy
    states:
      present:
        noun: the arrhythmogenic ECG pattern
        clause: the ECG shows an arrhythmogenic pattern
        if: the ECG showed an arrhythmogenic pattern
        patient: your heart tracing (ECG) shows a risk of dangerous rhythms
      absent:
        noun: the absence of arrhythmogenic patterns
        clause: the ECG shows no arrhythmogenic pattern
        if: the ECG showed no arrhythmogenic pattern
        patient: your heart tracing (ECG) shows no inherited rhythm problem
  systolic_bp:
    name: systolic blood pressure
    definition: The systolic pressure in mmHg, lying or sitting, on assessment.
    ask: measure the blood pressure
    number:
      noun: a systolic pressure of {value}
      clause: the systolic pressure is {value}
      if: the systolic pressure were {value}
      patient: your upper blood pressure is {value}
    states:
      under_90:
        label: under 90 mmHg
        noun: a systolic pressure under 90 mmHg
        clause: the systolic pressure is under 90 mmHg
        if: the systolic pressure were under 90 mmHg
        patient: your blood pressure is very low
      90_to_180:
        label: between 90 and 180 mmHg
        noun: a systolic pressure between 90 and 180 mmHg
        clause: the systolic pressure is between 90 and 180 mmHg
        if: the systolic pressure were between 90 and 180 mmHg
        patient: your blood pressure is neither very low nor very high
      over_180:
        label: over 180 mmHg
        noun: a systolic pressure over 180 mmHg
        clause: the systolic pressure is over 180 mmHg
        if: the systolic pressure were over 180 mmHg
        patient: your blood pressure is very high
  heart_rate:
    name: heart rate
    definition: Beats per minute, on assessment.
    ask: take the pulse
    number:
      noun: a pulse of {value}
      clause: the pulse is {value}
      if: the pulse were {value}
      patient: your pulse is {value}
    states:
      under_40:
        label: under 40
        noun: a pulse under 40
        clause: the pulse is under 40
        if: the pulse were under 40
        patient: your pulse is very slow
      40_to_49:
        label: in the forties
        noun: a pulse in the forties
        clause: the pulse is in the forties
        if: the pulse were in the forties
        patient: your pulse is slow
      50_to_100:
        label: between 50 and 100
        noun: a pulse between 50 and 100
        clause: the pulse is between 50 and 100
        if: the pulse were between 50 and 100
        patient: your pulse is normal
      101_to_149:
        label: over 100
        noun: a pulse over 100
        clause: the pulse is over 100
        if: the pulse were over 100
        patient: your pulse is fast
      150_or_over:
        label: at or over 150
        noun: a pulse at or over 150
        clause: the pulse is at or over 150
        if: the pulse were at or over 150
        patient: your pulse is very fast
  oxygen_saturation:
    name: oxygen saturation
    definition: The oxygen saturation in per cent, on assessment.
    ask: measure the oxygen saturation
    number:
      noun: a saturation of {value}
      clause: the oxygen saturation is {value}
      if: the oxygen saturation were {value}
      patient: your oxygen level is {value}
    states:
      under_92:
        label: under 92%
        noun: a saturation under 92%
        clause: the oxygen saturation is under 92%
        if: the oxygen saturation were under 92%
        patient: your oxygen level is too low
      92_or_over:
        label: at or over 92%
        noun: a saturation at or over 92%
        clause: the oxygen saturation is at or over 92%
        if: the oxygen saturation were at or over 92%
        patient: your oxygen level is not very low
  qtc:
    name: QTc
    definition: The rate-corrected QT interval in ms.
    ask: measure the QTc
    number:
      noun: a QTc of {value}
      clause: the QTc is {value}
      if: the QTc were {value}
      patient: your heart takes {value} to reset between beats
    states:
      up_to_460:
        label: under 461 ms
        noun: a QTc under 461 ms
        clause: the QTc is under 461 ms
        if: the QTc were under 461 ms
        patient: your heart takes no extra time to reset between beats
      461_to_499:
        label: over 460 ms
        noun: a QTc over 460 ms
        clause: the QTc is over 460 ms
        if: the QTc were over 460 ms
        patient: your heart takes too long to reset between beats
      500_or_over:
        label: at or over 500 ms
        noun: a QTc at or over 500 ms
        clause: the QTc is at or over 500 ms
        if: the QTc were at or over 500 ms
        patient: your heart takes much too long to reset between beats
  temperature:
    name: temperature
    definition: The body temperature in °C.
    ask: take the temperature
    number:
      noun: a temperature of {value}
      clause: the temperature is {value}
      if: the temperature were {value}
      patient: your temperature is {value}
  glucose:
    name: glucose
    definition: The blood glucose in mmol/L. Give a value in mg/dL with its unit.
    ask: measure the blood glucose
    number:
      noun: a glucose of {value}
      clause: the glucose is {value}
      if: the glucose were {value}
      patient: your blood sugar is {value}
  qrs_duration:
    name: QRS duration
    definition: The width of the QRS complex in ms.
    ask: measure the QRS duration
    number:
      noun: a QRS of {value}
      clause: the QRS lasts {value}
      if: the QRS lasted {value}
      patient: a signal takes {value} to spread through your heart
  qrs_axis:
    name: QRS axis
    definition: The frontal QRS axis in degrees, from -180 to 180.
    ask: determine the QRS axis
    number:
      noun: a QRS axis of {value}
      clause: the QRS axis is {value}
      if: the QRS axis were {value}
      patient: your heart's electrical direction is {value}
