"""A segment of the ROM, in words."""

from collections.abc import Iterator
from dataclasses import fields
from enum import IntEnum

from signet.microcode.isa import Condition, Edition
from signet.microcode.levels import DEGREES, LEVELS, QTESLA_SETS
from signet.microcode.program import Segment
from signet.microcode.schedule import Line


def listing(segment: Segment) -> Iterator[str]:
    names = {each.code: each.name for each in LEVELS + DEGREES + QTESLA_SETS}
    for address, line in enumerate(segment.lines):
        for (op, alg), entry in segment.entries.items():
            if entry == address:
                yield f"{names[alg]} {op.name.lower()}:"
        yield f"{address:6}  {in_words(line)}"


def in_words(line: Line) -> str:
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
        if instruction.edition is not Edition.BOTH:
            words.append(f"in {instruction.edition.name}")
    if instruction.after_count:
        words.append(f"after {instruction.after_unit.name} {instruction.after_count}")
    return " ".join(words).lower()
