"""Text generation: styles select arguments, and templates render them as sentences."""
