"""Runs flips against an attack, and sorts what comes of them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from signet.device.protocol import Request
from signet.spec.ports import Status
from verification.faults.attacks import Attack
from verification.faults.bench import Bench, Flip, Outcome

Aim = Callable[[Bench, Random], Iterator[Flip]]

OUTCOMES = ("Invalid", "Fault", "Other error", "No end", "Valid")
_NAMES = {
    Status.INVALID: "Invalid",
    Status.FAULT: "Fault",
    Status.NONE: "No end",
    Status.OK: "Valid",
}


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    accepted: list[str] = field(default_factory=list)


class Campaign:
    def __init__(self, library: Path, attack: Attack) -> None:
        self.bench = _rehearsed(library, attack.before, attack.request)
        self._twin = attack.twin and _rehearsed(library, None, attack.twin)
        if self._twin and self._twin.cycles != self.bench.cycles:
            raise ValueError("the twins differ in timing")

    def run(self, aim: Aim, count: int | None, seed: str) -> Tally:
        """Make `count` flips, or all that the aim has."""
        tally = Tally()
        for flip in aim(self.bench, Random(seed)):
            outcome = self.bench.inject(flip)
            if outcome.on_a_wire:
                continue
            status = Status.OK if self._frees_commitment(flip, outcome) else outcome.status
            tally.outcomes[_NAMES.get(status, "Other error")] += 1
            if status == Status.OK:
                name = self.bench.registers[flip.register].name
                tally.accepted.append(f"bit {flip.bit} of {name} in cycle {flip.cycle}")
            if tally.outcomes.total() == count:
                break
        return tally

    def _frees_commitment(self, flip: Flip, outcome: Outcome) -> bool:
        if not self._twin or not outcome.digest or outcome.status != Status.INVALID:
            return False
        return bool(self._twin.inject(flip).digest == outcome.digest)


def _rehearsed(library: Path, before: Request | None, request: Request) -> Bench:
    bench = Bench(library)
    if before and bench.rehearse(before) != Status.OK:
        raise ValueError("the request before the attack is not valid")
    if bench.rehearse(request) != Status.INVALID:
        raise ValueError("the attack is not refused as Invalid")
    return bench
