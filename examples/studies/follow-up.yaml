# The follow-up that the TLOC study's authors propose: an explanation that adapts to the case against a fixed one,
# each with and without uncertainty. A rater sees each simulated case once, and the conditions rotate between arms.
pack: tloc
seed: 2
cases:
  - sample: 4
    difficulty: clear
    findings: &cardiac_screen  # without these, every text would ask for an ECG and the rest of the screen
      age: 40
      heart_disease: absent
      abnormal_ecg: absent
      heart_failure: absent
      during_exertion: absent
      family_sudden_death: absent
      new_breathlessness: absent
      heart_murmur: absent
      chest_pain: absent
      palpitations: absent
      onset_lying_down: absent
  - {sample: 4, difficulty: moderate, findings: *cardiac_screen}
  - {sample: 4, difficulty: close, findings: *cardiac_screen}
  - {sample: 4, difficulty: wrong, findings: *cardiac_screen}
factors:
  style: [adaptive, attribution]
  uncertainty: [shown, hidden]
each_case: once
questionnaire:
  final_diagnosis: true
