"""Build a pack from a fitted model and background data."""

from argxai.wrapping.builder import wrap

__all__ = ["wrap"]
