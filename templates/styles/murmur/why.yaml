description: {en: "The answer to \"why?\" or \"why not?\" about the target."}
listed: false
steps:
  - {say: dialogue/standing, pick: standing, about: target}
  - {say: target_fit, kind: fit, about: target, label: any, always: true, audiences: [expert, trainee]}
  - {say: amplitude_change, kind: [counterfactual, no_counterfactual], about: target, audiences: [expert, trainee]}
