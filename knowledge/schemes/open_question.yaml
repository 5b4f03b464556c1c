id: open_question
evidence: [question]
name: {en: Open question, de: Offene Frage}
