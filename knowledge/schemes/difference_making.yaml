id: difference_making
evidence: [counterfactual]
name: {en: Argument from difference-making, de: Argument aus dem entscheidenden Unterschied}
critical_questions:
  - id: validity
    kind: assumption
    text: {en: "Does the change really turn the model?", de: "Kippt die Änderung das Modell wirklich?"}
    objection: {en: The change does not turn the model., de: Die Änderung kippt das Modell nicht.}
  - id: minimality
    kind: exception
    text: {en: "Is it the smallest such change?", de: "Ist es die kleinste solche Änderung?"}
    objection: {en: A smaller change would do., de: Eine kleinere Änderung genügt.}
  - id: plausibility
    kind: exception
    text: {en: "Is the changed case plausible?", de: "Ist der geänderte Fall plausibel?"}
    objection: {en: The changed case is implausible., de: Der geänderte Fall ist unplausibel.}
