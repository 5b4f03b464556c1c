# The questionnaire of "A User Study Evaluating Argumentative Explanations in Diagnostic Decision Support".
# Its rated statements and scale anchors are the study's, word for word. <pack>.yaml beside this file wins over it.
title: Explanations in diagnostic decision support
welcome: >-
  You will read a number of cases. For each, you first give your own diagnosis, and then rate what a computer model says.
  You cannot go back to an earlier page. The texts are study material and must not be used in patient care.
  Please enter nothing that could identify you or a patient.
thanks: Thank you for taking part.
background: About you
age: How old are you, in years?
sex: What is your sex?
sexes: {female: female, male: male, other: other, undisclosed: prefer not to say}
experience: How much experience do you have in diagnosing cases of this kind?
ai_experience: How much experience do you have with AI systems?
experience_scale: {low: no experience, high: expert level}
case: Case {number} of {count}
diagnosis: What is your diagnosis?
subtype: Which sub-classification is the most likely, if one applies?
certainty: I am sure about the diagnosis.
own_explanation: Please explain your diagnosis briefly.
model_diagnosis: "The model's diagnosis: {diagnosis}"
no_diagnosis: none of those that it knows
rate: How far do these statements apply?
items:
  comprehensible: The explanation is comprehensible.
  plausible: The explanation is plausible.
  complete: The explanation is complete and contains the most important features to justify the diagnosis.
  would_use: I would use a similar explanation to explain the facts to a colleague.
agreement_scale: {low: does not apply at all, high: fully applies}
final_diagnosis: What is your diagnosis now?
recording: The patient's recording
figure: The figure that goes with the explanation
