"""Training: the only part of argxai that imports torch."""
