"""Compile a pack's `rules.yaml` once, and apply it to each case's argument graph."""

from argxai.argumentation.rules.reader import load_rules
from argxai.argumentation.rules.ruleset import RuleSet
from argxai.argumentation.rules.theory import Rule

__all__ = ["Rule", "RuleSet", "load_rules"]
