description: {en: "The answer to \"why?\" or \"why not?\" about the target."}
listed: false
steps:
  - {say: criteria, pick: standing, about: target, always: true}
  - {say: signs, kind: attribution, about: target, audiences: [expert, trainee]}
  - {say: change, kind: [counterfactual, no_counterfactual], despite: [plausibility], about: target}
  - {say: guides, kind: counterfactual, about: target, despite: [plausibility]}
