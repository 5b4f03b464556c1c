description:
  en: "\"Because A and B, the most likely diagnosis is X.\""
  de: „Weil A und B, ist X am wahrscheinlichsten.“
steps:
  - {say: because, pick: reasons, about: accepted, limit: 2, each: hypothesis, always: true}
  - use: subtype
  - {say: sides, pick: reasons, about: contenders, limit: 2}
  - {say: leaning, pick: reasons, about: leaning, limit: 2, each: hypothesis, always: true}
  - use: against
  - {say: rivals, pick: standing, about: rivals, despite: [revival], when: [rejected]}
  - {say: target_against, pick: against, limit: 2, when: [rejected]}
  - {say: sides, pick: reasons, about: other_target, limit: 2}
  - {say: target_against, pick: against, about: other_target, limit: 2}
  - use: outside
