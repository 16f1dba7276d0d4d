"""ML-DSA with every secret in two shares."""
