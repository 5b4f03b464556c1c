"""Save a fitted estimator without pickle, and load it as the classifier of a pack."""
