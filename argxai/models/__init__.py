"""Model interfaces, which map a batch of cases to probabilities."""
