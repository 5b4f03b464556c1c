"""Summarize the explanations of all rows of a table in one report."""
