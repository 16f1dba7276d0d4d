"""Formal proofs of the properties in formal/, by Yosys and the ABC that comes with it."""
