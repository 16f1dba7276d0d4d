from signet.spec.errors import *  # noqa: F403  For type checkers: see _moved.py.
