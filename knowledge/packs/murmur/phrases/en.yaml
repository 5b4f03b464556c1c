title: Heart murmur
caveat: The model learned valve diseases mostly from teaching and simulated recordings, and is not clinically validated.
patient_caveat: This is a computer's reading of one recording, not a diagnosis, and it has not been tested for use in care.
patient_advice: Talk to your doctor about this result. Get help at once if you have chest pain, are short of breath at rest or faint.
brief_caveat: The model is often wrong at the bedside.
brief_advice: See your doctor; get help at once for chest pain, breathlessness at rest or fainting.
hypotheses:
  N: {name: no murmur detected, subject: a heart sound without a murmur, patient: a heartbeat without a murmur}
  AS: {name: aortic stenosis, subject: aortic stenosis, patient: a narrowed aortic valve}
  MR: {name: mitral regurgitation, subject: mitral regurgitation, patient: a leaking mitral valve}
  MVP: {name: mitral valve prolapse, subject: mitral valve prolapse, patient: a floppy mitral valve}
  MS: {name: mitral stenosis, subject: mitral stenosis, patient: a narrowed mitral valve}
findings:
  age:
    name: age
    number: {noun: "an age of {value}", clause: "the age is {value}", if: "the age were {value}", patient: "you are {value} old"}
words:
  shape_AS: crescendo-decrescendo
  shape_MR: plateau
  shape_MVP: click-and-plateau
  shape_MS: snap-and-rumble
  physiology_AS: stiff aortic leaflets narrow the outflow, so the murmur swells and fades with ejection
  physiology_MR: the mitral valve fails to close, so blood leaks back evenly throughout systole
  physiology_MVP: slack chordae let a mitral leaflet snap back in systole with a click, after which blood may leak
  quiet_disease: this does not exclude heart disease; go by symptoms and your own examination
  physiology_MS: fused mitral leaflets open with a snap, and blood rumbles through the narrow opening in diastole, loudest early and again as the atrium contracts
  figure_undecided: Undecided
  figure_time: Time (s)
  figure_frequency: Frequency (Hz)
  figure_misfit: misfit
  figure_best: best fit in this phase
  figure_simplest: simplest close fit
  figure_phase: wrong phase
  figure_heard: mean amplitude
  figure_fitted: fitted shape
  figure_needed: amplitude at which the model chooses it
  figure_control: Control model
