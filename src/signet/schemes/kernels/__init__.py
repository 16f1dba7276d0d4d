"""The kernels: hashes and ML-DSA's arithmetic, as commands of their own."""
