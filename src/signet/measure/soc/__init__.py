"""Times whole operations on the simulated SoC."""
