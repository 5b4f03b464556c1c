description:
  en: The nearest reference for each finding, and where this case differs from it.
  de: Die ähnlichste Referenz zu jedem Befund, und worin dieser Fall von ihr abweicht.
steps:
  - {say: finding, pick: standing, about: accepted, always: true}
  - {say: not_found, pick: standing, about: rivals, when: [rejected]}
  - {say: signs, kind: attribution, about: accepted, limit: 1, audiences: [patient]}
  - {say: resemblance, kind: similar_case, about: focus, each: true, despite: [closer], audiences: [expert, trainee]}
