"""qTESLA, which its designers withdrew: it is for research and comparison only."""
