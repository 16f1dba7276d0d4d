from signet.pki.keys import *  # noqa: F403  For type checkers: see _moved.py.
