"""Orders a block's steps so that the units overlap, and works out what each must wait for."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

from signet.microcode.block import Step
from signet.microcode.isa import Condition, Edition, Instruction, Payload, Unit
from signet.microcode.levels import Level
from signet.microcode.machine import HANDOVER_CYCLES, Machine

Progress = dict[Unit, int]


@dataclass(frozen=True)
class Line:
    """An instruction of the ROM, and the payload that it encodes, unless it only waits."""

    instruction: Instruction
    payload: Payload | None = None


def dependencies(steps: list[Step]) -> list[set[int]]:
    """For each step, the earlier ones that write what it touches or read what it writes."""
    writer: dict[Hashable, int] = {}
    readers: dict[Hashable, set[int]] = defaultdict(set)
    result = []
    for n, step in enumerate(steps):
        before = {writer[cell] for cell in step.reads | step.writes if cell in writer}
        for cell in step.reads:
            readers[cell].add(n)
        for cell in step.writes:
            before |= readers.pop(cell, set())
            writer[cell] = n
        result.append(before - {n})
    return result


def order(steps: list[Step], before: list[set[int]], machine: Machine, level: Level) -> list[int]:
    """List scheduling: of the steps that can start first, take the one with most still to follow."""
    units = [step.payload.unit for step in steps]
    timings = [machine.timing(step.payload, level) for step in steps]

    def distance(earlier: int, later: int) -> int:
        occupied, ended = timings[earlier]
        return occupied if units[earlier] == units[later] else ended + HANDOVER_CYCLES

    after: list[list[int]] = [[] for _ in steps]
    to_follow = [ended for _, ended in timings]
    for n in reversed(range(len(steps))):
        for m in before[n]:
            after[m].append(n)
            to_follow[m] = max(to_follow[m], distance(m, n) + to_follow[n])

    waits_for = [len(earlier) for earlier in before]
    ready = {n for n, count in enumerate(waits_for) if not count}
    earliest = [0] * len(steps)
    free = dict.fromkeys(Unit, 0)
    chosen = []
    while ready:
        start, _, n = min((max(earliest[n], free[units[n]]), -to_follow[n], n) for n in ready)
        ready.remove(n)
        chosen.append(n)
        free[units[n]] = start + timings[n][0]
        for m in after[n]:
            earliest[m] = max(earliest[m], start + distance(n, m))
            waits_for[m] -= 1
            if not waits_for[m]:
                ready.add(m)
    return chosen


def schedule(steps: list[Step], machine: Machine, level: Level) -> list[Line]:
    """The block's instructions, each waiting only for what is not already known to have ended.

    A step needs no wait for one of its own unit: the MAC unit has written a word long before its
    next instruction reads it, and the other units that read what they write do not overlap.
    """
    before = dependencies(steps)
    known: dict[Unit, Progress] = {unit: dict.fromkeys(Unit, 0) for unit in Unit}
    queued = dict.fromkeys(Unit, 0)
    implied: dict[int, Progress] = {}  # by the end of a step
    lines = []

    for n in order(steps, before, machine, level):
        step = steps[n]
        unit = step.payload.unit
        waits = []
        for m in sorted(before[n], key=list(implied).index, reverse=True):
            other = steps[m].payload.unit
            if other != unit and implied[m][other] > known[unit][other]:
                waits.append((other, implied[m][other]))
                known[unit] = {u: max(known[unit][u], implied[m][u]) for u in Unit}

        # An instruction has room for one wait: the one likely to end last. Others go before it.
        for other, count in reversed(waits[1:]):
            lines.append(Line(Instruction(unit, Condition.NEVER, Edition.BOTH, other, count)))
        instruction = Instruction(unit, step.condition, step.edition, payload=step.payload.encode())
        if waits:
            instruction = replace(instruction, after_unit=waits[0][0], after_count=waits[0][1])
        lines.append(Line(instruction, step.payload))
        queued[unit] += max(1, len(waits))
        implied[n] = known[unit] | {unit: queued[unit]}
    return lines
