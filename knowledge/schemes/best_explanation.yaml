id: best_explanation
evidence: [fit]
name: {en: Argument from the best explanation, de: Schluss auf die beste Erklärung}
critical_questions:
  - id: goodness
    kind: exception
    text: {en: "Is the fit good in itself?", de: "Passt die Form für sich genommen gut?"}
    objection: {en: The shape fits poorly., de: Die Form passt schlecht.}
  - id: margin
    kind: exception
    optional: true
    text:
      en: Does it lead, or at least match, every rival in the murmur's phase?
      de: Passt sie mindestens so gut wie jede andere Form in der Phase des Geräuschs?
    objection: {en: Another shape fits clearly better., de: Eine andere Form passt deutlich besser.}
  - id: simpler
    kind: exception
    optional: true
    text: {en: "Does a simpler hypothesis fit as well?", de: "Passt eine einfachere Hypothese ebenso gut?"}
    objection: {en: A simpler shape fits as well., de: Eine einfachere Form passt ebenso gut.}
  - id: phase
    kind: exception
    optional: true
    text: {en: "Does the heart phase agree?", de: "Stimmt die Herzphase?"}
    objection:
      en: The murmur lies in the other phase of the heart cycle.
      de: Das Geräusch liegt in der anderen Phase des Herzzyklus.
