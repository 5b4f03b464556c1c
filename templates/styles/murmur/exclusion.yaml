description:
  en: How well each rival's shape fits.
  de: Wie gut die Form jeder anderen Diagnose passt.
steps:
  - {say: best_fit, kind: fit, label: any, when: [accepted]}
  - {say: leading_fit, kind: fit, label: any, when: [close, doubted]}
  - {say: rival_fits, kind: fit, about: all, label: any, audiences: [expert, trainee]}
  - {say: how_to_read, kind: fit, label: any, audiences: [trainee]}
  - {say: background, kind: background, about: all, each: true}
