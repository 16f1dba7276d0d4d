"""Links scheduled blocks into a section of the ROM."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from signet.microcode.block import Block, Slot
from signet.microcode.isa import PC_BITS, RING_SLOTS, Condition, Control, Flow, Instruction
from signet.microcode.machine import Machine
from signet.microcode.schedule import Line, schedule
from signet.spec.algorithms import Algorithm

#: How far the sequencer has fetched past a barrier.
FETCHED_AHEAD = 2

_Block = TypeVar("_Block", bound=Block)


@dataclass
class Section:
    """Programs that a build has all or none of. They run from any address."""

    lines: list[Line] = field(default_factory=list)
    labels: dict[tuple[int | str, Algorithm | None], int] = field(default_factory=dict)
    needs: Counter[str] = field(default_factory=Counter)  # slots, by bank


class Program(Generic[_Block]):
    """Adds the blocks of one parameter set to a section. With no `level`, they serve every set."""

    def __init__(
        self, section: Section, machine: Machine, level: Algorithm | None, kind: type[_Block]
    ) -> None:
        self.section, self.machine, self.level, self._kind = section, machine, level, kind
        self._barriers: list[tuple[int, Flow, str | None, Condition]] = []

    @contextmanager
    def block(self, *labels: int | str) -> Iterator[_Block]:
        """A block, with the labels by which commands start there and barriers jump there."""
        block = self._kind(self.machine)
        yield block
        for label in labels:
            self.section.labels[label, self.level] = len(self.section.lines)
        self.section.lines += schedule(block.steps, self.machine, self.level)
        needs = self.section.needs
        for cell in {cell for step in block.steps for cell in step.reads | step.writes}:
            if isinstance(cell, Slot):
                needs[cell.bank] = max(needs[cell.bank], cell.index + 1)
        for bank in ("vector", "accumulator"):
            if needs[bank] > RING_SLOTS // 2:
                needs[bank] = RING_SLOTS

    def barrier(
        self, then: Flow, label: str | None = None, only_if: Condition = Condition.ALWAYS
    ) -> None:
        """Ends a block. Unless it finishes or jumps, the next block follows."""
        self._barriers.append((len(self.section.lines), then, label, only_if))
        self.section.lines.append(Line(Instruction()))

    def verdict(self) -> None:
        """Ends a block, and the command if anything was refused."""
        self.barrier(Flow.FINISH, only_if=Condition.NEVER)

    def link(self) -> None:
        for address, flow, label, condition in self._barriers:
            labels = self.section.labels
            distance = labels[label, self.level] - address - FETCHED_AHEAD if label else 0
            control = Control(flow, distance % 2**PC_BITS)
            instruction = Instruction(barrier=1, condition=condition, payload=control.encode())
            self.section.lines[address] = Line(instruction, control)
