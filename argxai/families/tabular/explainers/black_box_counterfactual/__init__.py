"""Counterfactuals for a black-box model, on numeric and categorical findings within their allowed ranges."""
