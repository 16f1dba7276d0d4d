from signet.measure.known_answers.kat import *  # noqa: F403  For type checkers: see _moved.py.
