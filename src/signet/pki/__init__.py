"""Keys, certificates and chains, and the files that hold them."""
