from signet.spec.presets import *  # noqa: F403  For type checkers: see _moved.py.
