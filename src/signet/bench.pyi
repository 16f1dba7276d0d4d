from signet.measure.bench import *  # noqa: F403  For type checkers: see _moved.py.
