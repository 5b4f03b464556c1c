description: {en: "The answer to \"why?\" or \"why not?\" about the target."}
listed: false
steps:
  - {say: dialogue/standing, pick: standing, about: target, despite: [revival]}
  - {say: dialogue/for, pick: reasons, about: target, limit: 3, always: true}
  - {say: dialogue/against, pick: against, about: target, limit: 3, always: true, despite: [rival, surrogate, stability]}
  - {say: rules, pick: rules, about: all, audiences: [expert, trainee]}
  - {say: rules, pick: rules, about: subtypes, audiences: [expert, trainee]}
  - {say: counterfactual, kind: [counterfactual, no_counterfactual], about: target, despite: [plausibility]}
  - {say: dialogue/missing, kind: ignorance, about: target, label: any, audiences: [expert, trainee]}
