"""The one description of the engine's interface. `make generate` derives the rest from it."""
