"""The schemes that plug into the engine's core.

Each has a folder here, and one of the same name in rtl/schemes. Its `commands.py` describes its
commands, `isa.py` the instructions of its own units, and `programs.py` its sections of the ROM.
"""

from collections.abc import Mapping
from importlib import import_module

from signet.spec.commands import Descriptor

#: A scheme may borrow units of those before it.
NAMES = ("mldsa", "falcon", "kernels", "qtesla")

BY_SCHEME: Mapping[str, tuple[Descriptor, ...]] = {
    name: import_module(f"{__name__}.{name}.commands").COMMANDS for name in NAMES
}

#: By the values of cmd_op_i and cmd_alg_i.
COMMANDS: Mapping[tuple[int, int], Descriptor] = {
    (each.op, each.alg_code): each for commands in BY_SCHEME.values() for each in commands
}
