description: {en: "The TLOC study's counterfactual argument, for replication mode."}
listed: false
steps:
  - {say: study/counterfactual, kind: [counterfactual, no_counterfactual], about: all, each: true, despite: [plausibility]}
