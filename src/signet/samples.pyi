from signet.measure.samples import *  # noqa: F403  For type checkers: see _moved.py.
