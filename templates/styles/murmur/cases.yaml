description:
  en: Reference murmurs that resemble this one.
  de: Referenzgeräusche, die diesem ähneln.
steps:
  - {say: best_fit, kind: fit, label: any, when: [accepted]}
  - {say: leading_fit, kind: fit, label: any, when: [close, doubted]}
  - {say: similar_murmurs, kind: similar_case, label: any, audiences: [expert, trainee], when: [accepted]}
  - {say: background, kind: background, about: all, each: true}
