"""Render explanations as figures."""
