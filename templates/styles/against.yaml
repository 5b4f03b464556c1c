description: {en: "A part for other styles: the strongest reason against the leader."}
listed: false
steps:
  - {say: against, pick: against, limit: 1, despite: [rival, surrogate, stability], when: [accepted, close, doubted]}
