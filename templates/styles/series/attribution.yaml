description:
  en: The parts of the signal that speak for and against each finding.
  de: Die Teile des Signals, die für und gegen jeden Befund sprechen.
steps:
  - {say: finding, pick: standing, about: accepted, always: true}
  - {say: signs, kind: attribution, about: focus, each: hypothesis, audiences: [expert, trainee]}
  - {say: signs, kind: attribution, about: accepted, limit: 1, audiences: [patient]}
  - {say: not_found, pick: standing, about: rivals, when: [rejected]}
