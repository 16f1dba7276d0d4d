from signet.spec.algorithms import *  # noqa: F403  For type checkers: see _moved.py.
