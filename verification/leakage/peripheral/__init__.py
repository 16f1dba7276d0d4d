"""The whole masked peripheral, which runs its own programs."""
