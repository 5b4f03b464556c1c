"""A multilayer perceptron on a table, as in InterVENE (Nauta et al. 2020)."""
