description: {en: "A part for other styles: the reasons for the accepted hypothesis's subtype, or for those in a close call."}
listed: false
steps:
  - {say: subtype/conclusion, pick: reasons, about: subtype, limit: 3, always: true}
  - {say: sides, pick: reasons, about: subtype_contenders, limit: 2, priority: 6}
  - {say: subtype/rivals, pick: standing, about: subtype_rivals, despite: [revival], priority: 8}
