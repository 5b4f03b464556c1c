"""The types that every layer shares: cases, pack descriptions, evidence, explanations and errors."""
