"""The assembler and scheduler of the engine's programs, which the schemes write."""
