description:
  en: The verdict, why, and what to do, in at most 60 words.
  de: Das Urteil, die Gründe und der nächste Schritt in höchstens 60 Wörtern.
max_words: 60
short: true
steps:
  - {say: verdict, pick: reasons, about: verdict, limit: 3, each: hypothesis, always: true}
  - {say: sides, pick: reasons, about: contenders, limit: 1}
  - {say: leaning, pick: reasons, about: leaning, limit: 2, each: hypothesis, always: true}
  - {say: target_against, pick: against, limit: 2, when: [rejected]}
  - {say: against, pick: against, limit: 1, audiences: [expert, trainee], when: [accepted], priority: 2}
  - {say: counterfactual, kind: counterfactual, about: crossing, limit: 1, when: [accepted, rejected], priority: 3}
  - {say: target_against, pick: against, about: other_target, limit: 1, priority: 4}
  - {say: next_step, kind: open_question, label: any, limit: 1, always: true,
     when: [accepted, rejected, close, doubted, unreadable]}
  - {say: subtype/question, kind: open_question, about: subtype_contenders, label: any, audiences: [expert, trainee], priority: 1}
