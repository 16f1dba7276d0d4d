"""Turns a block's steps into instructions, each with what it must wait for."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from signet.microcode.block import Step
from signet.microcode.isa import PROGRESS_BITS, Condition, Hash, Instruction, Unit, Variant
from signet.microcode.machine import HANDOVER_CYCLES, Machine
from signet.microcode.order import Task, best_order
from signet.spec.packed import Packed

Progress = dict[Unit, int]


@dataclass(frozen=True)
class Line:
    """An instruction of the ROM, and the payload that it encodes, unless it only waits."""

    instruction: Instruction
    payload: Packed | None = None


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


def interlock(earlier: Step, later: Step, machine: Machine) -> int | None:
    """How long before the earlier step's end the hash unit itself lets a new hash start, if so."""
    return earlier.payload.after_sampling(machine) if isinstance(later.payload, Hash) else None


def tasks(steps: list[Step], before: list[set[int]], machine: Machine, level: object) -> list[Task]:
    result: list[Task] = []
    for step, earlier in zip(steps, before, strict=True):
        after = {}
        for m in earlier:
            if result[m].unit is step.payload.unit:
                after[m] = result[m].occupies
            elif (early := interlock(steps[m], step, machine)) is not None:
                after[m] = max(1, result[m].ends - early)
            else:
                after[m] = result[m].ends + HANDOVER_CYCLES
        occupies, ends = (max(2, round(step.odds * t)) for t in step.payload.timing(machine, level))
        result.append(Task(step.payload.unit, ends if machine.serial else occupies, ends, after))
    return result


def schedule(steps: list[Step], machine: Machine, level: object) -> list[Line]:
    """The block's instructions, each waiting only for what is not already known to have ended."""
    before = dependencies(steps)
    if machine.stepwise:
        before = [earlier | {n - 1} if n else earlier for n, earlier in enumerate(before)]
    # A step needs no wait for one of its own unit: the MAC unit has written a word long before its
    # next instruction reads it, and the other units that read what they write do not overlap.
    awaited = {
        n: {
            m
            for m in before[n]
            if steps[m].payload.unit is not steps[n].payload.unit
            and interlock(steps[m], steps[n], machine) is None
        }
        for n in best_order(tasks(steps, before, machine, level))
    }
    return list(_in_turns(steps, awaited)) if machine.serial else _in_queues(steps, awaited)


def _line(step: Step, after_unit: Unit = Unit.MOVE, after_count: int = 0) -> Line:
    unit, payload = step.payload.unit, step.payload.encode()
    instruction = Instruction(
        0, unit, step.condition, step.variant, after_unit, after_count, payload
    )
    return Line(instruction, step.payload)


def _in_turns(steps: list[Step], awaited: dict[int, set[int]]) -> Iterator[Line]:
    """Instructions start in order, each on an idle unit. So only a unit's latest may still run."""
    latest: dict[Unit, int] = {}
    for n, earlier in awaited.items():
        yield _line(steps[n], after_count=sum(1 << u for u, m in latest.items() if m in earlier))
        latest = {u: m for u, m in latest.items() if m not in earlier} | {steps[n].payload.unit: n}


def _in_queues(steps: list[Step], awaited: dict[int, set[int]]) -> list[Line]:
    known: dict[Unit, Progress] = {unit: dict.fromkeys(Unit, 0) for unit in Unit}
    queued = dict.fromkeys(Unit, 0)
    implied: dict[int, Progress] = {}  # by the end of a step
    lines = []

    for n, earlier in awaited.items():
        step = steps[n]
        unit = step.payload.unit
        waits = []
        for m in sorted(earlier, key=list(implied).index, reverse=True):
            other = steps[m].payload.unit
            if implied[m][other] > known[unit][other]:
                waits.append((other, implied[m][other]))
                known[unit] = {u: max(known[unit][u], implied[m][u]) for u in Unit}

        # An instruction has room for one wait: the one likely to end last. Others go before it.
        for other, count in reversed(waits[1:]):
            lines.append(Line(Instruction(0, unit, Condition.NEVER, Variant.BOTH, other, count)))
        lines.append(_line(step, *waits[0]) if waits else _line(step))
        queued[unit] += max(1, len(waits))
        implied[n] = known[unit] | {unit: queued[unit]}
    if max(queued.values()) >= 2**PROGRESS_BITS:
        raise ValueError("the block is too long for a queue to count")
    return lines
