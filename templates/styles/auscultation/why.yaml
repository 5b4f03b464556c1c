description: {en: "The answer to \"why?\" or \"why not?\" about the target."}
listed: false
steps:
  - {say: dialogue/standing, pick: standing, about: target}
  - {say: finding, kind: [attribution, background], about: target, audiences: [expert, trainee]}
  - {say: found, pick: standing, about: accepted, always: true}
