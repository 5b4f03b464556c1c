description:
  en: Rhythm, rate, intervals, axis and morphology, and the change that would turn the reading.
  de: Rhythmus, Frequenz, Zeiten, Lagetyp und Morphologie sowie die Änderung, die den Befund kippen würde.
max_words: 119
counts_alerts: true
steps:
  - use: reading
  - {say: criteria, pick: standing, about: other_target, always: true, priority: 7}
  - {say: change, kind: [counterfactual, no_counterfactual], despite: [plausibility], about: other_target, priority: 6}
  - {say: change, kind: [counterfactual, no_counterfactual], despite: [plausibility], about: accepted, limit: 1, priority: 5}
  - {say: rules, pick: rules, about: accepted, limit: 2, audiences: [trainee], priority: 6}
