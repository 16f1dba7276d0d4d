"""Assembles the schemes' programs into the sections of the ROM."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module

from signet.microcode.program import Section
from signet.schemes import NAMES

PROGRAMS = [import_module(f"signet.schemes.{name}.programs") for name in NAMES]

#: In the ROM's order. Each function writes its section for one Schedule.
SECTIONS: Mapping[str, Callable[[Section, int], None]] = {
    name: write for programs in PROGRAMS for name, write in programs.SECTIONS.items()
}


@cache
def assemble(schedule: int, name: str) -> Section:
    section = Section()
    SECTIONS[name](section, schedule)
    return section
