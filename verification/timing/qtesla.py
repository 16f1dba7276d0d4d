"""Pairs for qTESLA.

No library implements it, so a run's permitted leaks are read from the engine: what each sampler
kept and which check failed, in their order and without their cycles.
"""

import random
from collections.abc import Callable, Hashable, Iterator

from signet.backends.sim.binding import Signal
from signet.device import protocol
from signet.schemes.qtesla.isa import Origin, QteslaLoad, Use
from signet.spec.algorithms import QTESLA, RND_BYTES, SEED_BYTES, QTesla
from verification.bench.base import Job, tries
from verification.bench.engine import Engine
from verification.support.bits import packed
from verification.timing.trace import (
    BY_CHALLENGE,
    Pair,
    change_squeezed,
    first_attempt_ended,
    first_field,
)

_LOAD = "u_datapath.u_schemes.g_qtesla.u_units.u_load"
_ROWS = "u_datapath.u_schemes.g_qtesla.u_units.u_rows"

#: What happened, and its details.
Leaks = tuple[tuple[str, Hashable], ...]


class Pairs:
    def __init__(self, alg: QTesla, seed: int, engine: Engine) -> None:
        self._alg, self._draw, self._engine = alg, random.Random(seed), engine
        self._seed_a = self._draw.randbytes(SEED_BYTES)

    def all(self) -> Iterator[Pair]:
        yield self._other_samples()
        yield from self._other_vectors()
        # The sets share their control, and these searches take minutes on the large ones.
        if self._alg == QTESLA[0]:
            yield self._other_seed()
            yield from self._other_masks()

    def _other_samples(self) -> Pair:
        jobs = (self._keygen() for _ in tries())
        job = next(job for job in jobs if not self._leaks(job, _samples_a))
        return Pair("keygen, every sample 0", job, job, meddle=_zero_the_samples)

    def _other_seed(self) -> Pair:
        """Two seeds give two public polynomials, so their runs part where that is sampled."""
        seen: dict[Leaks, Job] = {}
        for _ in tries():
            one = self._keygen()
            shown = self._leaks(one, _samples_a)
            if len(shown) == 1 and (other := seen.setdefault(shown, one)) != one:
                break
        return Pair("keygen up to GenA, a draw fails, other seed", one, other, until=_samples_a)

    def _other_vectors(self) -> Iterator[Pair]:
        """With one seed, the mask and the challenge are the same, and mostly what fails too."""
        wanted = {True: "w fails, other s and e", False: "w passes, other s and e"}
        for _ in tries():
            seed_y = self._draw.randbytes(SEED_BYTES)
            one, other = self._sign(seed_y), self._sign(seed_y)
            shown = self._leaks(one, first_attempt_ended)
            fails = _failed(shown) == "w"
            if fails in wanted and self._leaks(other, first_attempt_ended) == shown:
                yield Pair(wanted.pop(fails), one, other, until=first_attempt_ended)
            if not wanted:
                return

    def _other_masks(self) -> Iterator[Pair]:
        wanted = {"z": "z fails elsewhere, other y, s and e", None: "accepted, other y, s and e"}
        seen: dict[Leaks, Job] = {}
        for _ in tries():
            one = self._sign(self._draw.randbytes(SEED_BYTES))
            shown = self._leaks(one, first_attempt_ended)
            check = _failed(shown)
            if check in wanted and (other := seen.setdefault(shown, one)) != one:
                pair = Pair(wanted.pop(check), one, other, hidden=BY_CHALLENGE)
                yield pair._replace(until=first_attempt_ended) if check else pair
            if not wanted:
                return

    def _keygen(self) -> Job:
        return Job.of(protocol.keygen(self._alg, self._draw.randbytes(SEED_BYTES)))

    def _sign(self, seed_y: bytes) -> Job:
        """With a fresh s and e, small enough to pass the key checks."""
        s_and_e = self._draw.choices(range(-8, 9), k=2 * self._alg.degree)
        sk = packed(s_and_e, self._alg.secret_bits) + self._seed_a + seed_y
        message = protocol.external_message(b"message", b"", None)
        return Job.of(protocol.sign(self._alg, sk, bytes(RND_BYTES), message))

    def _leaks(self, job: Job, until: Callable[[Engine], object]) -> Leaks:
        engine = self._engine
        engine.interrupt(Signal.RESET)
        shown: list[tuple[str, Hashable]] = []
        for _ in engine.run(job):
            if until(engine):
                break
            origin = _origin(engine)
            sampled = engine[f"{_LOAD}.valid_q"] and origin in (Origin.MASK, Origin.CHALLENGE)
            if sampled and not engine[f"{_LOAD}.keeps"] and not engine[f"{_LOAD}.enough"]:
                shown.append(("drop", (origin, engine[f"{_LOAD}.count_q"])))
            if engine["u_sequencer.reject_i"] and not engine["u_sequencer.rejected_o"]:
                use, row = engine[f"{_ROWS}.u_encoder.use_i"], engine[f"{_ROWS}.written_q"]
                if use == Use.CHECK_W:
                    shown.append(("w", row))
                else:
                    shown.append(("z", None) if use == Use.CHECK_Z else ("draw", origin))
        return tuple(shown)


def _failed(shown: Leaks) -> str | None:
    return next((what for what, _ in shown if what in ("w", "z")), None)


def _origin(engine: Engine) -> Origin | None:
    return (
        Origin(first_field(QteslaLoad, engine[f"{_LOAD}.instr_q"]))
        if engine[f"{_LOAD}.busy_o"]
        else None
    )


def _samples_a(engine: Engine) -> bool:
    return _origin(engine) == Origin.PUBLIC


def _zero_the_samples(engine: Engine) -> None:
    if _origin(engine) in (Origin.GAUSS_E, Origin.GAUSS_S):
        change_squeezed(engine, lambda _: 0)
