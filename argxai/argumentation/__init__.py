"""Build one argument graph from evidence and rules, and compute its labels."""
