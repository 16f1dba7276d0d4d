"""Runs two commands side by side, and compares their control signals in every cycle."""

import dataclasses
import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from signet.backends.sim.binding import Signal
from signet.backends.transport import Reply
from signet.microcode.isa import Payload
from signet.spec.ports import Status
from verification.bench.base import Cycles, Job
from verification.bench.engine import Engine
from verification.bench.model import Design
from verification.bench.report import LeakError

#: Handshakes, activity, the program counter, and every RAM's enables and addresses.
_CONTROL = (
    r".*(valid|ready)\w*|(.*\.)?(busy_o|done_o|activity_o|status_o|attempts_o|pc_o)"
    r"|.*\.(write_i|read_i|[rw]addr_i)"
)
#: Small tables that are addressed by data, and take one cycle whatever the address.
_BY_DATA = "|".join(
    (
        r".*\.u_hint_encoder\..*\.u_indices\..*",
        r".*\.u_largest\.u_counts\..*addr_i",  # qTESLA's Gaussian samples, by size
        r".*\.(u_ball|u_places)\..*addr_i",  # the challenge, or else whatever is being loaded
    )
)
#: What follows the challenge, for pairs in which it differs and drops as many candidates.
BY_CHALLENGE = r".*\.u_ball\..*\.write_i|.*g_qtesla\.u_units\.g_lane.*\.(write_i|waddr_i)"
_SPONGE = "u_datapath.u_hash.u_chosen.g_buffered.u_sponge"
_SQUEEZED = f"{_SPONGE}.u_output.g_fifo.u_words.u_entries.g_table.u_entries"


def change_squeezed(engine: Engine, change: Callable[[int], int]) -> None:
    """Change the words that wait at the hash unit's output."""
    words = engine.signals[f"{_SQUEEZED}.u_ram.words"].data.cast("Q")
    for place, word in enumerate(words):
        words[place] = change(word)
    engine.settle()


class Pair(NamedTuple):
    name: str
    one: Job
    other: Job
    status: Status = Status.OK  # of both, if they are run to the end
    hidden: str = ""  # matches more signals to leave out
    #: Ends the comparison, where the permitted leaks are no longer the same.
    until: Callable[[Engine], object] = lambda _: False
    #: Is called in each cycle of the other run, to change its secrets.
    meddle: Callable[[Engine], None] = lambda _: None


class Comparer:
    """The two engines start from different random states."""

    def __init__(self, design: Design) -> None:
        self.engines = Engine(design, 1), Engine(design, 2)
        self.traced = [
            name
            for name in self.engines[0].signals
            if re.fullmatch(_CONTROL, name) and not re.fullmatch(_BY_DATA, name)
        ]

    def compare(self, pair: Pair) -> int:
        """Return the number of cycles, which were all the same."""
        names = [name for name in self.traced if not re.fullmatch(pair.hidden, name)]
        one, other = self.engines
        replies: list[Reply] = []

        def trace(engine: Engine, job: Job) -> Iterator[bytes]:
            def run() -> Cycles[None]:
                replies.append((yield from engine.run(job)))

            engine.rest_inputs()
            engine.interrupt(Signal.RESET)
            engine.clock()  # The units' wipe ends a cycle later, and qTESLA's at any address.
            engine.provide_key(job)
            read = engine.reader(names)
            return (read() for _ in run())

        traces = zip_longest(trace(one, pair.one), trace(other, pair.other))
        for cycle, (ours, theirs) in enumerate(traces):
            if ours != theirs:
                apart = [name for name in names if one[name] != other[name]]
                raise LeakError(f"{pair.name}: cycle {cycle} differs in {', '.join(apart[:5])}")
            if pair.until(one):
                return cycle
            pair.meddle(other)
        first, second = replies
        assert first.status == second.status == pair.status, pair.name
        assert not first.output or first.output != second.output, f"{pair.name}: the same secrets"
        return cycle


def first_field(kind: type[Payload], word: int) -> int:
    width: int = dataclasses.fields(kind)[0].metadata["width"]
    return word >> kind.width() - width


def first_attempt_ended(engine: Engine) -> bool:
    return engine["attempts_o"] > 0
