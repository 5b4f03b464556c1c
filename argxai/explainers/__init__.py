"""Explainers, which compute validated evidence from a model and a case."""
