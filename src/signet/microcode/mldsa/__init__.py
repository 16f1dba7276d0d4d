"""ML-DSA and Dilithium as programs for the engine. The algorithms cited are those of FIPS 204."""
