description:
  en: The findings, the parts of the signal behind them, and the change that would turn the model.
  de: Die Befunde, die Teile des Signals dahinter und die Änderung, die das Modell umstimmen würde.
max_words: 120
steps:
  - {say: finding, pick: standing, about: accepted, always: true}
  - {say: signs, kind: attribution, about: accepted, each: hypothesis, audiences: [expert, trainee], priority: 6}
  - {say: signs, kind: attribution, about: accepted, limit: 1, audiences: [patient], priority: 6}
  - {say: signs, kind: attribution, about: contenders, each: hypothesis, audiences: [expert, trainee], when: [close], priority: 6}
  - {say: lesson, kind: attribution, limit: 1, audiences: [trainee], when: [accepted, close], priority: 4}
  - {say: not_found, pick: standing, about: rivals, when: [accepted, rejected, close], priority: 7}
  - {say: signs, kind: attribution, about: other_target, audiences: [trainee], priority: 6}
  - {say: change, kind: [counterfactual, no_counterfactual], about: all, each: true, despite: [plausibility], priority: 5}
  - {say: guides, kind: counterfactual, about: all, despite: [plausibility], priority: 1}
  - {say: resemblance, kind: similar_case, despite: [closer], audiences: [expert, trainee], when: [accepted], priority: 2}
