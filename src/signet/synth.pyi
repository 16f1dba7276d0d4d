from signet.flow.synth import *  # noqa: F403  For type checkers: see _moved.py.
