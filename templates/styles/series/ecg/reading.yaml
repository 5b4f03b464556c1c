description: {en: "A part for other styles: rhythm, rate, intervals, axis, conduction and morphology."}
listed: false
steps:
  - use: rhythm
  - say: intervals
    pick: named
    names: [pr_ms, qrs_ms, qtc_ms, qrs_axis, short_pr, pr_over_limit, long_qt]
    audiences: [expert, trainee]
  - use: morphology
