description:
  en: The reading, and the parts of the signal that speak for and against each finding.
  de: Der Befund und die Teile des Signals, die für und gegen ihn sprechen.
steps:
  - use: reading
  - {say: signs, kind: attribution, about: focus, each: hypothesis, audiences: [expert, trainee]}
  - {say: signs, kind: attribution, about: accepted, limit: 1, audiences: [patient]}
