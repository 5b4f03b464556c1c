description:
  en: The verdict, why, and what to do, in at most 60 words.
  de: Das Urteil, die Gründe und der nächste Schritt in höchstens 60 Wörtern.
max_words: 60
short: true
steps:
  - {say: report, kind: attribution, about: accepted, always: true, audiences: [expert, trainee]}
  - {say: found, pick: standing, about: accepted, always: true, audiences: [patient]}
  - {say: not_found, pick: standing, about: rivals, priority: 2}
  - {say: advice, pick: reasons, limit: 0, always: true, audiences: [expert, trainee]}
  - {say: sites, kind: background, about: all, priority: 1}
