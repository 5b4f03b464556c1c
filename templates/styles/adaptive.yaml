description:
  en: Brief for a clear case; sets the contenders side by side for a close one. At most 120 words.
  de: Knapp bei klarem Fall; stellt bei knappem Fall die Kandidaten gegenüber. Höchstens 120 Wörter.
max_words: 120
steps:
  - {say: conclusion, pick: reasons, about: accepted, limit: 3, each: hypothesis, always: true}
  - use: subtype
  - {say: sides, pick: reasons, about: contenders, limit: 2}
  - {say: leaning, pick: reasons, about: leaning, limit: 3, each: hypothesis, always: true}
  - use: against
  - {say: sides, pick: reasons, about: rivals, limit: 1, audiences: [expert, trainee], when: [accepted, doubted], priority: 5}
  - {say: prototype, kind: prototype, despite: [difference, closer], audiences: [trainee], when: [accepted], priority: 3}
  - {say: similar_case, kind: similar_case, limit: 1, audiences: [trainee], when: [accepted], priority: 1}
  - {say: rivals, pick: standing, about: rivals, despite: [revival], priority: 7}
  - {say: target_against, pick: against, limit: 2, when: [rejected]}
  - {say: exclusion_grounds, kind: exclusion, about: rivals, each: true, despite: [revival], audiences: [trainee], priority: 2}
  - {say: counterfactual, kind: [counterfactual, no_counterfactual], about: all, limit: 2, each: true,
     despite: [plausibility], audiences: [trainee], priority: 2}
  - {say: counterfactual, kind: counterfactual, about: crossing, each: true, audiences: [expert], when: [accepted, rejected],
     priority: 6}
  - {say: target_against, pick: against, about: other_target, limit: 2}
  - {say: sides, pick: reasons, about: other_target, limit: 2, priority: 9}
  - {say: counterfactual, kind: [counterfactual, no_counterfactual], about: other_target, despite: [plausibility],
     audiences: [expert], priority: 9}
  - {say: rules, pick: rules, about: all, audiences: [trainee], priority: 4}
  - {say: rules, pick: rules, about: subtypes, audiences: [expert, trainee], priority: 4}
  - use: outside
  - {say: action, pick: reasons, limit: 0, about: accepted, each: hypothesis, always: true}
  - {say: subtype/question, kind: open_question, about: subtype_contenders, label: any, audiences: [expert, trainee], priority: 8}
  - {say: question, kind: open_question, label: any, audiences: [expert, trainee], when: [close, doubted, unreadable]}
