"""Bad input for everything that parses: no hang, no crash, no wrong acceptance."""
