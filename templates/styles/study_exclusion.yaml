description: {en: "The TLOC study's exclusion argument, for replication mode."}
listed: false
steps:
  - {say: study/exclusion, kind: exclusion, about: all, each: true, despite: [revival]}
