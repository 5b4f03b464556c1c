description:
  en: The murmur, its likely cause, the alternatives and what to do; for trainees also the mechanism and similar cases.
  de: Das Geräusch, seine wahrscheinliche Ursache, Alternativen und das Vorgehen; für Lernende auch Entstehung und ähnliche Fälle.
max_words: 120
steps:
  - {say: verdict, kind: fit, label: any, when: [accepted]}
  - {say: description, kind: fit, label: any, when: [close, doubted]}
  - {say: differential, kind: fit, about: all, label: any, audiences: [expert, trainee], when: [accepted], priority: 5}
  - {say: mechanism, kind: background, about: all, each: true, audiences: [trainee], priority: 4}
  - {say: heart_cycle, kind: fit, label: any, audiences: [trainee], priority: 3}
  - {say: amplitude_change, kind: counterfactual, about: all, limit: 1, audiences: [trainee], priority: 2}
  - {say: amplitude_change, kind: [counterfactual, no_counterfactual], about: target, audiences: [expert]}
  - {say: similar_murmurs, kind: similar_case, label: any, audiences: [trainee], when: [accepted], priority: 1}
  - {say: advice, kind: background, about: all, each: true}
