"""The design-space explorer: measures builds, and finds the one that fits a budget."""
