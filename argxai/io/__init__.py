"""Serialization, hashing, package resources, atomic writes and table readers."""
