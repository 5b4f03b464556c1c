"""The shipped argument schemes and packs."""
