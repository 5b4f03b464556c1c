title: Coronary disease (Cleveland)
hypotheses:
  coronary_disease: {name: coronary disease, subject: coronary disease}
  no_disease: {name: no significant narrowing, subject: the absence of significant narrowing}
findings:
  trestbps: {name: resting blood pressure}
  chol: {name: cholesterol}
  thalach: {name: peak heart rate}
  oldpeak: {name: ST depression on exercise}
  sex: {states: {0: {label: female}, 1: {label: male}}}
  cp:
    name: chest pain
    states: {1: {label: typical angina}, 2: {label: atypical angina}, 3: {label: non-anginal}, 4: {label: asymptomatic}}
  fbs:
    name: fasting blood sugar
    states: {0: {label: at most 120 mg/dl}, 1: {label: over 120 mg/dl}}
  restecg:
    name: resting ECG
    states: {0: {label: normal}, 1: {label: abnormal in ST or T}, 2: {label: suggestive of hypertrophy}}
  exang:
    name: angina on exercise
    states: {0: {label: absent}, 1: {label: present}}
  slope:
    name: ST segment at peak exercise
    states: {1: {label: upsloping}, 2: {label: flat}, 3: {label: downsloping}}
  ca: {name: number of vessels seen on fluoroscopy}
  thal:
    name: thallium scan
    states:
      3: {label: normal}
      6: {label: fixed defect, noun: a fixed defect on the thallium scan, clause: the thallium scan shows a fixed defect, if: the thallium scan showed a fixed defect}
      7: {label: reversible defect, noun: a reversible defect on the thallium scan, clause: the thallium scan shows a reversible defect, if: the thallium scan showed a reversible defect}
