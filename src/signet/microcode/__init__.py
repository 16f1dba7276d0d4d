"""The engine's programs, and the assembler that makes a ROM of them.

`python -m signet.microcode` rewrites the generated RTL.
"""
