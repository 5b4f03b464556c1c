"""Training and evaluation of DiagramNet and of the paper's baseline models."""
