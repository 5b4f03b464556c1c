statements:
  model: "the rules apply to this case"
warrants:
  expert_opinion: "the rules were written for cases like this"
  estimate: "the rules assign the case to a band"
