# Does the figure help? Two simulated ECGs, explained with and without it, to different raters.
pack: ecg
cases:
  - {file: ../ecg/infarct.hea, diagnosis: MI, report: A simulated resting ECG.}
  - {file: ../ecg/normal.hea, diagnosis: NORM, report: A simulated resting ECG.}
factors:
  figure: [shown, hidden]
control: true
between: all
