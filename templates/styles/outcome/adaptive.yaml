description:
  en: The value and its band, what makes it up, and what is still open.
  de: Der Wert und sein Bereich, seine Bestandteile und was noch offen ist.
max_words: 120
steps:
  - {say: result, pick: reasons, always: true, when: [accepted]}
  - {say: withheld_result, pick: reasons, always: true, when: [doubted]}
  - {say: contributions, kind: contribution, when: [accepted, close, doubted, unreadable], priority: 3}
  - {say: counterfactual, kind: [counterfactual, no_counterfactual], about: all, each: true, despite: [plausibility], priority: 2}
  - {say: rules, pick: rules, about: all, audiences: [trainee], priority: 1}
  - {say: action, pick: reasons, always: true, when: [accepted]}
  - {say: question, kind: open_question, limit: 1, audiences: [expert, trainee], when: [close, unreadable]}
