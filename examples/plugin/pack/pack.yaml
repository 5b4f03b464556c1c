# The points are invented for this example.
format: 1
id: sore_throat
model:
  kind: points
  points: {fever: 1.0, tonsillar_exudate: 1.4, tender_lymph_nodes: 1.0, cough: -1.2}
  even_at: 1.8
hypotheses: [{id: viral_infection}, {id: streptococcal_infection}]
findings: [{id: fever}, {id: tonsillar_exudate}, {id: tender_lymph_nodes}, {id: cough}]
