"""Explanations from external tools, validated against the model and converted to evidence."""
