"""The exact engine for tree ensembles: probabilities, weights of evidence and proved counterfactuals."""
