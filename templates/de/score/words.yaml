statements:
  model: "die Regeln gelten für diesen Fall"
warrants:
  expert_opinion: "die Regeln wurden für solche Fälle aufgestellt"
  estimate: "die Regeln ordnen den Fall einem Bereich zu"
