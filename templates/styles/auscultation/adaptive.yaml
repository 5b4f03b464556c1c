description:
  en: A short report of the murmur, the site that it rests on, what it suggests, and what was not found.
  de: Ein kurzer Bericht über das Geräusch, die entscheidende Stelle, worauf es hindeutet und was nicht erkannt wurde.
max_words: 120
steps:
  - {say: report, kind: attribution, about: accepted, always: true, audiences: [expert, trainee]}
  - {say: found, pick: standing, about: accepted, always: true, audiences: [patient]}
  - {say: finding, kind: [attribution, background], about: other_target, audiences: [expert, trainee]}
  - {say: not_found, pick: standing, about: rivals, priority: 2}
  - {say: sites, kind: background, about: all}
  - {say: advice, pick: reasons, limit: 0, always: true, audiences: [expert, trainee]}
