"""Assembles the schemes' programs into the sections of the ROM."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module

from signet.microcode.machine import Schedule
from signet.microcode.program import Section
from signet.schemes import NAMES

PROGRAMS = [import_module(f"signet.schemes.{name}.programs") for name in NAMES]

#: In the ROM's order. Each function writes its section for one Schedule.
SECTIONS: Mapping[str, Callable[[Section, int], None]] = {
    name: write for programs in PROGRAMS for name, write in programs.SECTIONS.items()
}
_MASKED: Mapping[str, Callable[[Section], None]] = {
    name: write for programs in PROGRAMS for name, write in getattr(programs, "MASKED", {}).items()
}


@cache
def assemble(schedule: int, name: str) -> Section:
    section = Section()
    if schedule != Schedule.MASKED:
        SECTIONS[name](section, schedule)
    elif name in _MASKED:
        _MASKED[name](section)
    else:
        return assemble(Schedule.OVERLAP_1, name)
    return section
