"""Build user studies from a design, and analyze their responses."""
