# This style cites probabilities, so its name leads to the one that suits a score or value.
listed: false
steps:
  - use: adaptive
