description: {en: "A part for other styles: the rhythm and the rate."}
listed: false
steps:
  - say: rhythm
    pick: named
    names: [NORM, AF, AFL, PACE, SBRAD, STACH, PVC, PAC, heart_rate, sinus_rhythm, fibrillation]
    audiences: [expert, trainee]
