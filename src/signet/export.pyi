from signet.flow.export import *  # noqa: F403  For type checkers: see _moved.py.
