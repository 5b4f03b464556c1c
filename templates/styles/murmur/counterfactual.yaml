description:
  en: Where the sound would have to be louder or softer.
  de: Wo der Klang lauter oder leiser sein müsste.
steps:
  - {say: best_fit, kind: fit, label: any, when: [accepted]}
  - {say: leading_fit, kind: fit, label: any, when: [close, doubted]}
  - {say: amplitude_change, kind: [counterfactual, no_counterfactual], about: all, each: true, audiences: [expert, trainee]}
  - {say: background, kind: background, about: all, each: true}
