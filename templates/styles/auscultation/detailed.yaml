description:
  en: Each finding with the model's agreement and the recordings behind it, and what was not found.
  de: Jeder Befund mit der Übereinstimmung im Modell und den Aufnahmen dahinter, und was nicht erkannt wurde.
steps:
  - {say: finding, kind: [attribution, background], about: accepted, each: hypothesis, always: true, audiences: [expert, trainee]}
  - {say: found, pick: standing, about: accepted, always: true, audiences: [patient]}
  - {say: finding, kind: [attribution, background], about: other_target, audiences: [expert, trainee]}
  - {say: not_found, pick: standing, about: rivals}
  - {say: sites, kind: background, about: all}
  - {say: how_to_read, kind: attribution, about: accepted, limit: 1, audiences: [trainee]}
