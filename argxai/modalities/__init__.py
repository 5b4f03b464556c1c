"""The built-in kinds of input. Each package declares a `Modality`."""
