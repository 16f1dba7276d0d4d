"""Links scheduled blocks into the contents of one ROM."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from signet.microcode.block import Block, Span
from signet.microcode.isa import Control, Flow, Instruction, Unit
from signet.microcode.levels import Level
from signet.microcode.machine import Machine
from signet.microcode.schedule import Line, schedule


@dataclass
class Region:
    """Free words of the word memory."""

    start: int
    end: int

    def take(self, words: int) -> Span:
        if words > self.end - self.start:
            raise ValueError("the word memory is too small")
        self.start += words
        return Span(self.start - words, words)

    def polynomials(self, count: int, bits: int) -> list[Span]:
        return self.take(count * 256 * bits // 64).split(count)

    def rest(self) -> "Region":
        """The same free words, to be handed out a second time."""
        return Region(self.start, self.end)


@dataclass
class Rom:
    lines: list[Line] = field(default_factory=list)
    entries: dict[tuple[int, int], int] = field(default_factory=dict)  # by (operation, algorithm)
    titles: dict[int, str] = field(default_factory=dict)


class Program:
    """The blocks of one parameter set, added to a ROM."""

    def __init__(self, rom: Rom, machine: Machine, level: Level) -> None:
        self.rom, self.machine, self.level = rom, machine, level
        self._labels: dict[str, int] = {}
        self._exits: list[tuple[int, Flow, str | None]] = []

    @contextmanager
    def block(
        self,
        label: str | None = None,
        *,
        entry: int | None = None,
        then: Flow = Flow.FINISH,
        to: str | None = None,
    ) -> Iterator[Block]:
        """A block that the command `entry` starts, or a jump to `label`, or the block before."""
        block, start = Block(self.machine), len(self.rom.lines)
        yield block
        if label:
            self._labels[label] = start
            self.rom.titles[start] = f"{self.level.name}: {label}"
        if entry is not None:
            self.rom.entries[entry, self.level.code] = start
            self.rom.titles[start] = f"{self.level.name}: operation {entry}"
        self.rom.lines += schedule(block.steps, self.machine, self.level)
        self._exits.append((len(self.rom.lines), then, to))
        self.rom.lines.append(Line(Instruction(Unit.CONTROL), None))

    def link(self) -> None:
        for address, flow, label in self._exits:
            control = Control(flow, self._labels[label] if label else 0)
            self.rom.lines[address] = Line(Instruction(Unit.CONTROL, payload=control.encode()), control)
