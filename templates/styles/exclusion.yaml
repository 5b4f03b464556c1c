description:
  en: "\"Because A and B, Y can most likely be ruled out\", for each rival."
  de: „Weil A und B, lässt sich Y sehr wahrscheinlich ausschließen“, für jede Alternative.
steps:
  - {say: sides, pick: reasons, about: contenders, limit: 2}
  - use: against
  - {say: exclusion, pick: standing, about: rivals, each: true, despite: [revival], audiences: [expert, trainee]}
  - {say: rivals, pick: standing, about: rivals, despite: [revival], audiences: [patient]}
  - use: outside
