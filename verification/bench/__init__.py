"""The engine and its peripheral, driven from Python a cycle at a time, with their insides open."""
