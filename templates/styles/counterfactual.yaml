description:
  en: "\"If A and B were so, the most likely diagnosis would be Y\", for each rival."
  de: „Wenn A und B so wären, wäre Y am wahrscheinlichsten“, für jede Alternative.
steps:
  # Patients are told no counterfactuals, so they get the reasons instead.
  - {say: conclusion, pick: reasons, about: accepted, limit: 2, each: hypothesis, always: true, audiences: [patient]}
  - {say: sides, pick: reasons, about: contenders, limit: 2, audiences: [patient]}
  - use: against
  - {say: rivals, pick: standing, about: rivals, despite: [revival], when: [rejected]}
  - {say: counterfactual, kind: [counterfactual, no_counterfactual], about: all, each: true, despite: [plausibility]}
  - {say: counterfactual, kind: [counterfactual, no_counterfactual], about: subtypes, each: true, despite: [plausibility]}
  - use: outside
