"""The explainers of DiagramNet."""
