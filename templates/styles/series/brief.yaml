description:
  en: The verdict, why, and what to do, in at most 60 words.
  de: Das Urteil, die Gründe und der nächste Schritt in höchstens 60 Wörtern.
max_words: 60
short: true
steps:
  - {say: finding, pick: standing, about: accepted, always: true}
  - {say: signs, kind: attribution, about: accepted, limit: 1, priority: 1}
  - {say: next_step, kind: open_question, always: true}
