# The shape of each hypothesis's murmur, after Table 2 of Lim et al. docs/murmur.md says how to add one.
N: {}
AS:
  phase: systole
  pieces: [{slope: rise, min_share: 0.2}, {slope: -fall, min_share: 0.2}]
  typical: [[0.03, 0.1], [0.48, 1], [0.92, 0.05]]
MR:
  phase: systole
  pieces: [{slope: 0}]
  typical: [[0, 0.4], [1, 0.4]]
MVP:
  phase: systole
  pieces: [{slope: click, max_ms: 40}, {slope: -click, max_ms: 60}, {slope: 0}]
  typical: [[0.4, 0.1], [0.46, 0.9], [0.54, 0.2], [1, 0.2]]
MS:
  phase: diastole
  pieces: [{slope: snap, max_ms: 60}, {slope: -snap}, {slope: 0}, {slope: presystolic}]
  typical: [[0.06, 0.1], [0.1, 0.7], [0.16, 0.25], [0.6, 0.1], [1, 0.45]]
