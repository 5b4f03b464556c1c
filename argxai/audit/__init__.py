"""Replay a saved explanation, and report how it differs."""
