description: {en: "The answer to \"why?\" or \"why not?\" about the target."}
listed: false
steps:
  - {say: dialogue/standing, pick: standing, about: target}
  - {say: signs, kind: attribution, about: target, audiences: [expert, trainee]}
  - {say: change, kind: [counterfactual, no_counterfactual], about: target, despite: [plausibility]}
  - {say: guides, kind: counterfactual, about: target, despite: [plausibility]}
