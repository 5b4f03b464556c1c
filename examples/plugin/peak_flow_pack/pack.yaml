# The coefficients are invented for this example, and the diaries in examples/ are simulated.
format: 1
id: peak_flow
input: peak_flow
figure: diary
model: {kind: peak_flow, intercept: 4.4, variability_weight: 0.25, level_weight: -0.08}
explainers:
  peak_flow_days: {min_days: 7}
thresholds: {min_weight: 0.1}
hypotheses: [{id: controlled}, {id: uncontrolled}]
