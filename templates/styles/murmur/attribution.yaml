description:
  en: The shape that explains the murmur.
  de: Die Form, die das Geräusch erklärt.
steps:
  - {say: best_fit, kind: fit, label: any, when: [accepted]}
  - {say: leading_fit, kind: fit, label: any, when: [close, doubted]}
  - {say: how_to_read, kind: fit, label: any, audiences: [trainee]}
  - {say: background, kind: background, about: all, each: true}
