description:
  en: The verdict, why, and what to do, in at most 60 words.
  de: Das Urteil, die Gründe und der nächste Schritt in höchstens 60 Wörtern.
max_words: 60
short: true
steps:
  - {say: verdict, kind: fit, label: any, when: [accepted]}
  - {say: description, kind: fit, label: any, when: [close, doubted], priority: 1}
  - {say: advice, kind: background, about: all, each: true, audiences: [expert, trainee]}
