"""The conformance checks. Each is one registered function that yields assertions."""
