description:
  en: The best fit, its rivals and background; for trainees also counterfactuals and similar cases.
  de: Die passendste Form, ihre Rivalen und Hintergrund; für Lernende auch Kontrafaktuale und ähnliche Fälle.
steps:
  - {say: best_fit, kind: fit, label: any, when: [accepted]}
  - {say: leading_fit, kind: fit, label: any, when: [close, doubted]}
  - {say: rival_fits, kind: fit, about: all, label: any, audiences: [expert, trainee]}
  - {say: how_to_read, kind: fit, label: any, audiences: [trainee]}
  - {say: amplitude_change, kind: [counterfactual, no_counterfactual], about: all, each: true, audiences: [trainee]}
  - {say: amplitude_change, kind: [counterfactual, no_counterfactual], about: target, audiences: [expert]}
  - {say: similar_murmurs, kind: similar_case, label: any, audiences: [trainee], when: [accepted]}
  - {say: background, kind: background, about: all, each: true}
