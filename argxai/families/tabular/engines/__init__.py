"""Exact engines, which compute weights of evidence and counterfactuals from the structure of an estimator."""
