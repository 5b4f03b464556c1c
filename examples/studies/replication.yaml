# The design of the TLOC study: ten cases, and every rater sees all three arguments for each.
# Its patients' letters are not public, so these cases are simulated.
pack: tloc
seed: 1
replication: true
cases:
  - {sample: 4, diagnosis: epilepsy, difficulty: clear}
  - {sample: 3, diagnosis: syncope, difficulty: clear}
  - {sample: 3, diagnosis: pnes, difficulty: clear}
factors:
  lang: [de, en]
