"""ML-DSA (FIPS 204), and round-3.1 Dilithium, which is a variant of its programs."""
