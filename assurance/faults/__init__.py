"""Flips single register bits while the engine verifies signatures that are not valid."""
