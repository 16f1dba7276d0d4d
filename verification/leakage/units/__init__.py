"""The masked units alone, with a script in the place of the sequencer."""
