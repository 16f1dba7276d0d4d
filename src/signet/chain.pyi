from signet.pki.chain import *  # noqa: F403  For type checkers: see _moved.py.
