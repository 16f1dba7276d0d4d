from signet.pki.certificates import *  # noqa: F403  For type checkers: see _moved.py.
