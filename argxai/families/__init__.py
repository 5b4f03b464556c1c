"""The built-in model families. Each package declares a `ModelFamily`."""
