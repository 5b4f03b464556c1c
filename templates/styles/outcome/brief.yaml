description:
  en: The verdict, why, and what to do, in at most 60 words.
  de: Das Urteil, die Gründe und der nächste Schritt in höchstens 60 Wörtern.
max_words: 60
short: true
steps:
  - {say: result, pick: reasons, always: true, when: [accepted]}
  - {say: withheld_result, pick: reasons, always: true, when: [doubted]}
  - {say: chief_contributions, kind: contribution, when: [accepted, close, doubted], priority: 1}
  - {say: action, pick: reasons, always: true, when: [accepted]}
  - {say: question, kind: open_question, limit: 1, audiences: [expert, trainee], when: [close, unreadable]}
