"""Implement the command-line interface as thin wrappers around the Python API."""
