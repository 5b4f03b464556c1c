description: {en: "The TLOC study's attribution argument, for replication mode."}
listed: false
steps:
  - {say: study/attribution, pick: reasons, about: top, limit: 2, always: true, despite: [strength, rival, surrogate, stability]}
