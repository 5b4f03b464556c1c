description: {en: "The answer to \"why?\" or \"why not?\" about the target."}
listed: false
steps:
  - {say: dialogue/standing, pick: reasons, about: target, always: true}
  - use: adaptive
