"""Where and when to flip."""

import itertools
import re
from collections.abc import Iterator
from random import Random

from verification.faults.bench import Bench, Flip
from verification.registers import Register

_VERDICT = re.compile(r"\bu_(command|decoder|sequencer)\.|\.u_move\.[ug]_")
_SEQUENCER = re.compile(r"\bu_(command|decoder|sequencer|program|queue|turns)\.")
_DECODERS = re.compile(r"\.u_load\.|hint")
_FLAGS, _REFUSED = "u_sequencer.u_flags.data_o", 0b10
_LAST_CYCLES, _WAY_CYCLES, _DECODING_CYCLES = 32, 5, 64
_NARROW, _SELDOM = 20, 32


def _is_narrow(register: Register) -> bool:
    """The decoder's one register is wide only because it packs many narrow settings."""
    return register.bits <= _NARROW or "u_decoder." in register.name


def anywhere(bench: Bench, draw: Random) -> Iterator[Flip]:
    """Every flip-flop and every cycle is as likely."""
    bits = list(itertools.accumulate(0 if r.is_memory else r.bits for r in bench.registers))
    while True:
        (place,) = draw.choices(range(len(bits)), cum_weights=bits)
        yield Flip(draw.randrange(bench.cycles), place, draw.randrange(bench.registers[place].bits))


def control(bench: Bench, draw: Random) -> Iterator[Flip]:
    """Every register is as likely, so a flag gets as many flips as Keccak's state."""
    return _around_changes(bench, draw, re.compile(""))


def sequencer(bench: Bench, draw: Random) -> Iterator[Flip]:
    """The command, the ROM's output, the sequencer, and the queues with their entries."""
    return _around_changes(bench, draw, _SEQUENCER)


def verdict(bench: Bench, _: Random) -> Iterator[Flip]:
    """Every bit of the command, the sequencer and the comparison, in each of the last cycles."""
    for place, each in enumerate(bench.registers):
        if _VERDICT.search(each.name) and not each.is_memory:
            for cycle in range(bench.cycles - _LAST_CYCLES, bench.cycles):
                yield from (Flip(cycle, place, bit) for bit in range(each.bits))


def refusal(bench: Bench, _: Random) -> Iterator[Flip]:
    """Every bit of every narrow register, while a failed check is on its way to the sequencer."""
    return _before_refusal(bench, _WAY_CYCLES, re.compile(""))


def decoders(bench: Bench, _: Random) -> Iterator[Flip]:
    """Every bit of their narrow registers, while what they will refuse passes through them."""
    return _before_refusal(bench, _DECODING_CYCLES, _DECODERS)


def settings(bench: Bench, _: Random) -> Iterator[Flip]:
    """Every bit of every value of the narrow registers that seldom change, and so act longest."""
    for place, each in enumerate(bench.registers):
        if _is_narrow(each) and len(cycles := bench.changes(place)) <= _SELDOM:
            yield from (Flip(cycle, place, bit) for cycle in cycles for bit in range(each.bits))


DRAWN = (anywhere, control, sequencer)


def _before_refusal(bench: Bench, cycles: int, names: re.Pattern[str]) -> Iterator[Flip]:
    flags = bench.find(_FLAGS)
    arrives = next(cycle for cycle in bench.changes(flags) if bench.value(flags, cycle) & _REFUSED)
    for place, each in enumerate(bench.registers):
        if _is_narrow(each) and names.search(each.name):
            for cycle in range(max(arrives - cycles, 0), arrives + 1):
                yield from (Flip(cycle, place, bit) for bit in range(each.bits))


def _around_changes(bench: Bench, draw: Random, names: re.Pattern[str]) -> Iterator[Flip]:
    """A register matters most in the first and the last cycle of a value."""
    changes = {
        place: bench.changes(place)[1:]
        for place, each in enumerate(bench.registers)
        if names.search(each.name)
    }
    moving = [place for place, cycles in changes.items() if cycles]
    while True:
        place = draw.choice(moving)
        cycle = draw.choice(changes[place]) - draw.randrange(2)
        yield Flip(cycle, place, draw.randrange(bench.registers[place].bits))
