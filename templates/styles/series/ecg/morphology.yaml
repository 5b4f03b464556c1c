description: {en: "A part for other styles: conduction, morphology and what to do, or the whole reading for a patient."}
listed: false
steps:
  - say: conduction
    pick: named
    names: [CD, IAVB, LBBB, RBBB, WPW, long_pr, left_block, right_block, preexcitation, fascicular_block,
            left_block_st, paced_st]
    audiences: [expert, trainee]
  - say: morphology
    pick: named
    names: [MI, AMI, IMI, LMI, STTC, HYP, anterior_q, inferior_q, lateral_q, t_inversion, anterior_depression,
            inferior_depression, lateral_depression, sokolow_lyon, cornell]
    audiences: [expert, trainee]
  - say: reading
    pick: named
    names: [NORM, MI, STTC, CD, HYP, AF, AFL, IAVB, LBBB, RBBB, PVC, PAC, PACE, WPW, SBRAD, STACH, AMI, IMI, LMI, heart_rate]
    audiences: [patient]
  - {say: action, pick: named, names: [AF, AFL, WPW, LBBB], priority: 8}
