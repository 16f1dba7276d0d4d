"""Links scheduled blocks into a segment of the ROM."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from signet.microcode.block import Block, Slot
from signet.microcode.isa import PC_BITS, RING_SLOTS, Condition, Control, Flow, Instruction
from signet.microcode.levels import ParameterSet
from signet.microcode.machine import Machine
from signet.microcode.schedule import Line, schedule
from signet.ports import Op

#: How far the sequencer has fetched past a barrier.
FETCHED_AHEAD = 2


@dataclass
class Segment:
    """Programs that a build has all or none of. They run from any address."""

    lines: list[Line] = field(default_factory=list)
    entries: dict[tuple[Op, int], int] = field(default_factory=dict)  # by operation and level
    needs: Counter[str] = field(default_factory=Counter)  # slots, by bank


class Program:
    """The blocks of one parameter set, added to a segment."""

    def __init__(self, segment: Segment, machine: Machine, level: ParameterSet) -> None:
        self.segment, self.machine, self.level = segment, machine, level
        self._labels: dict[str, int] = {}
        self._barriers: list[tuple[int, Flow, str | None, Condition]] = []

    @contextmanager
    def block(self, *names: Op | str) -> Iterator[Block]:
        """A block that these commands start with, or that is jumped to by these labels."""
        block = Block(self.machine)
        yield block
        for name in names:
            if isinstance(name, Op):
                self.segment.entries[name, self.level.code] = len(self.segment.lines)
            else:
                self._labels[name] = len(self.segment.lines)
        self.segment.lines += schedule(block.steps, self.machine, self.level)
        needs = self.segment.needs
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
        self._barriers.append((len(self.segment.lines), then, label, only_if))
        self.segment.lines.append(Line(Instruction()))

    def verdict(self) -> None:
        """Ends a block, and the command if anything was refused."""
        self.barrier(Flow.FINISH, only_if=Condition.NEVER)

    def link(self) -> None:
        for address, flow, label, condition in self._barriers:
            distance = self._labels[label] - address - FETCHED_AHEAD if label else 0
            control = Control(flow, distance % 2**PC_BITS)
            instruction = Instruction(barrier=1, condition=condition, payload=control.encode())
            self.segment.lines[address] = Line(instruction, control)
