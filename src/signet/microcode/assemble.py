"""From a machine's description to its generated RTL."""

from signet.microcode import verilog
from signet.microcode.levels import LEVELS
from signet.microcode.machine import Machine
from signet.microcode.mldsa import MlDsa
from signet.microcode.program import Program, Rom


def assemble(machine: Machine) -> Rom:
    rom = Rom()
    for level in LEVELS:
        program = Program(rom, machine, level)
        MlDsa(machine, level).write(program)
        program.link()
    return rom


def generated_files() -> dict[str, str]:
    """The text of each generated file, by its path in the RTL's folder."""
    machine = Machine()
    return {
        "generated/signet_isa_pkg.sv": verilog.isa_package(machine),
        "generated/signet_program.sv": verilog.program_module(assemble(machine)),
    }
