"""Import, learn and update Bayesian network packs from a network file or a table."""
