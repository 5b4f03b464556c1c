"""An example plug-in that adds a kind of input, the peak-flow diary, with its model, explainer and figure."""
