"""A section of the ROM, in words."""

from collections.abc import Iterator
from dataclasses import fields
from enum import IntEnum

from signet.microcode.isa import Condition, Unit, Variant
from signet.microcode.program import Section
from signet.microcode.schedule import Line


def listing(section: Section, *, serial: bool = False) -> Iterator[str]:
    for address, line in enumerate(section.lines):
        for (label, level), start in section.labels.items():
            if start == address:
                name = label.name.lower() if isinstance(label, IntEnum) else label
                yield f"{level or 'Any level'} {name}:"
        yield f"{address:6}  {in_words(line, serial=serial)}"


def in_words(line: Line, *, serial: bool = False) -> str:
    instruction, payload = line.instruction, line.payload
    words = ["barrier" if instruction.barrier else instruction.unit.name]
    if payload:
        for member in fields(payload):
            value = getattr(payload, member.name)
            if isinstance(value, IntEnum):
                words.append(value.name)
            elif value:
                words.append(member.name + (f"={value}" if member.metadata["width"] > 1 else ""))
        if instruction.condition is not Condition.ALWAYS:
            words.append(f"if {instruction.condition.name}")
        if instruction.variant is not Variant.BOTH:
            words.append(f"in {instruction.variant.name}")
    if serial:
        words += (f"after {unit.name}" for unit in Unit if instruction.after_count >> unit & 1)
    elif instruction.after_count:
        words.append(f"after {instruction.after_unit.name} {instruction.after_count}")
    return " ".join(words).lower()
