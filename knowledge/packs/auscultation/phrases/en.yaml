title: Heart sounds at several sites
caveat: Heart sounds cannot exclude heart disease. The valve diseases were learned from adults only, congenital defects are
  not assessed, and the model is not clinically validated.
patient_caveat: This is a computer's reading, not a diagnosis. It can miss heart disease, and what it says of valves holds
  only for adults. A doctor should listen to the heart.
brief_caveat: Heart disease is not excluded; the model is not clinically validated.
brief_advice: Heart disease can be missed. See a doctor; get help at once for chest pain, breathlessness, blue lips or fainting.
patient_advice: Whatever this result says, call the emergency number at once for chest pain, severe breathlessness, blue lips
  or fainting.
hypotheses:
  murmur: {name: murmur, subject: a murmur, patient: a heart murmur}
  AS: {name: aortic stenosis, patient: a narrow aortic valve}
  AR: {name: aortic regurgitation, patient: a leaking aortic valve}
  MR: {name: mitral regurgitation, patient: a leaking mitral valve}
  MS: {name: mitral stenosis, patient: a narrow mitral valve}
  holosystolic: {name: holosystolic timing, subject: holosystolic timing}
  early_systolic: {name: early systolic timing, subject: early systolic timing}
  plateau: {name: plateau shape, subject: a plateau shape}
  diamond: {name: diamond shape, subject: a diamond shape}
  decrescendo: {name: decrescendo shape, subject: a decrescendo shape}
  grade_1: {name: grade I/VI, subject: grade I/VI}
  grade_2: {name: grade II/VI, subject: grade II/VI}
  grade_3: {name: grade III/VI or louder, subject: grade III/VI or louder}
  low_pitch: {name: low pitch, subject: a low pitch}
  medium_pitch: {name: medium pitch, subject: a medium pitch}
  high_pitch: {name: high pitch, subject: a high pitch}
  harsh: {name: harsh quality, subject: a harsh quality}
  blowing: {name: blowing quality, subject: a blowing quality}
findings:
  age:
    name: age
    number: {noun: 'an age of {value}', clause: 'the age is {value}', if: 'the age were {value}'}
words: {descriptors: holosystolic early_systolic plateau diamond decrescendo grade_1 grade_2 grade_3 low_pitch medium_pitch
    high_pitch harsh blowing, at_chance: ''}
