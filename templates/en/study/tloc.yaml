# The sub-classifications are the study's Table 1.
experience: How much experience do you have in diagnosing epileptic seizures?
subtypes:
  focal: "Epileptic: focal"
  multifocal: "Epileptic: multifocal"
  generalized: "Epileptic: generalized"
  focal_to_bilateral: "Epileptic: focal to bilateral tonic-clonic"
  other_epileptic: "Epileptic: other"
  cardiogenic: "Syncope: cardiogenic"
  vasovagal: "Syncope: vaso-vagal"
  unclear: Unclear
