"""Verification of round-3 Falcon."""
