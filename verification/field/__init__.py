"""Exhaustive and formal checks of the modular arithmetic and the rounding."""
