"""Long runs: the accumulated digests of ML-DSA, and random operations on every preset."""
