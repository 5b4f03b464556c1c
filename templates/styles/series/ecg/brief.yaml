description:
  en: The reading and what to do, in at most 60 words.
  de: Der Befund und der nächste Schritt in höchstens 60 Wörtern.
max_words: 60
short: true
steps:
  - use: rhythm
  - say: intervals
    pick: named
    names: [pr_ms, qrs_ms, qtc_ms, qrs_axis, short_pr, pr_over_limit, long_qt]
    audiences: [expert, trainee]
    priority: 9
  - use: morphology
