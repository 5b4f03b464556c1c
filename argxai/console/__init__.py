"""The options and the output that the commands of `argxai.cli` and of the model families share."""
