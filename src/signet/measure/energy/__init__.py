"""Estimates an operation's energy from the switching of every gate in a simulation of it."""
