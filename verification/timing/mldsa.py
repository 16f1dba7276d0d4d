"""Pairs for ML-DSA and Dilithium. The engine signs with any s1, s2 and t0 that are in range."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from signet.device import protocol
from signet.schemes.mldsa.isa import Decode, Load
from signet.spec.algorithms import COEFFICIENTS, K_BYTES, MU_BYTES, RHO_BYTES, T0_BITS, MlDsa
from signet.spec.ports import Op, Status
from verification.bench.base import MAX_ATTEMPTS, Job, tries
from verification.bench.engine import Engine
from verification.support.bits import packed
from verification.timing import leaks
from verification.timing.leaks import Attempt
from verification.timing.trace import (
    BY_CHALLENGE,
    Pair,
    change_squeezed,
    first_attempt_ended,
    first_field,
)

_LOAD = "u_datapath.u_schemes.g_mldsa.u_units.u_load"
_MASKED_LOAD = "u_datapath.g_masked.u_algebra.u_masked.u_load"


class Key(NamedTuple):
    rho: bytes
    k: bytes
    tr: bytes
    s1: bytes
    s2: bytes
    t0: bytes

    def __bytes__(self) -> bytes:
        return b"".join(self)


class Signing(NamedTuple):
    key: Key
    mu: bytes


class Pairs:
    def __init__(self, alg: MlDsa, seed: int) -> None:
        self._alg, self._draw = alg, random.Random(seed)
        self._rho = self._draw.randbytes(RHO_BYTES)

    def all(self) -> Iterator[Pair]:
        yield from self._other_vectors()
        yield from self._other_masks()
        yield from self._keys()

    def _other_vectors(self) -> Iterator[Pair]:
        """With one K and mu, the masks and challenges are the same, and mostly what fails too."""
        top, bottom = (self._key(field) for field in (0, 2 * self._alg.eta))

        def fresh(_: Key) -> Key:
            return self._key()

        yield self._twins("r0 fails, other s1, s2 and t0", {"r0"}, fresh)
        yield self._twins("z fails, other s1, s2 and t0", {"z"}, fresh)
        yield self._twins("r0 fails with the other sign", {"r0"}, fresh, other_sign=True)
        yield self._twins("accepted, s1 and s2 all eta", set(), lambda _: top)
        yield self._twins("accepted, s1 and s2 all -eta", set(), lambda _: bottom)

        # A t0 at the ends of its range makes too many hints, and they do not depend on s1.
        ends = self._draw.choices((0, 2**T0_BITS - 1), k=self._alg.k * COEFFICIENTS)
        yield self._twins(
            "too many hints, other s1",
            {"hints"},
            lambda key: key._replace(s1=self._key().s1),
            key=self._key()._replace(t0=packed(ends, T0_BITS)),
        )

    def _twins(
        self,
        name: str,
        failing: set[str],
        twin: Callable[[Key], Key],
        *,
        key: Key | None = None,
        other_sign: bool = False,
    ) -> Pair:
        """Find a mu for which two keys reveal the same, and these checks fail at first."""
        key = key or self._key()
        for _ in tries():
            one = self._signing(key)
            first = next(self._attempts(one))
            if first.checks != failing:
                continue
            other = one._replace(key=twin(key)._replace(k=key.k))
            if other_sign and next(self._attempts(other)).negative == first.negative:
                continue
            shown = list(self._attempts(one))
            if shown == list(self._attempts(other)):
                break
        status = Status.ATTEMPT_LIMIT if shown[-1].failures else Status.OK
        return Pair(name, self._job(one), self._job(other), status)

    def _other_masks(self) -> Iterator[Pair]:
        """Everything secret differs, so the same leaks are a birthday's coincidence."""
        seen: dict[tuple[Attempt, bool], Signing] = {}
        for _ in tries():
            one = self._signing(self._key())
            first = next(self._attempts(one))
            if not first.failures and (other := seen.setdefault((first, False), one)) != one:
                break
        name = "accepted, other K, y, s1, s2 and t0"
        yield Pair(name, self._job(one), self._job(other), hidden=BY_CHALLENGE)

        for _ in tries():
            one = self._signing(self._key())
            while not leaks.z_fails_at_once(self._alg, one.key.k, one.mu):
                one = self._signing(one.key)
            first = next(self._attempts(one))
            seen[first, first.negative] = one
            if first.checks == {"z"} and (first, not first.negative) in seen:
                break
        jobs = self._job(one), self._job(seen[first, not first.negative])
        name = "z fails with the other sign, other K, y, s1, s2 and t0"
        yield Pair(name, *jobs, hidden=BY_CHALLENGE, until=first_attempt_ended)

    def _keys(self) -> Iterator[Pair]:
        alg = self._alg
        seed = self._draw.randbytes(32)
        keygen = Job.of(protocol.keygen(alg, seed))
        yield Pair("keygen, other kept half-bytes", keygen, keygen, meddle=self._zero_the_samples)

        def check(key: Key) -> Job:
            return Job.of(protocol.check_key(alg, bytes(key)))

        one, other = self._whole_key(), self._whole_key()
        yield Pair("key check, other K, s1, s2 and t0", check(one), check(other))
        first = one._replace(t0=bytes([one.t0[0] ^ 1]) + one.t0[1:])
        last = other._replace(tr=bytes(alg.tr_bytes))
        yield Pair("key check, wrong elsewhere", check(first), check(last), Status.BAD_KEY)
        first = one._replace(s1=b"\xff" + one.s1[1:])
        last = other._replace(s2=other.s2[:-1] + b"\xff")
        yield Pair("key check, out of range elsewhere", check(first), check(last), Status.BAD_KEY)

    def _zero_the_samples(self, engine: Engine) -> None:
        """No two seeds drop the same half-bytes, so change the kept ones as they leave SHAKE."""
        if (fields := f"{_MASKED_LOAD}.fields_q") in engine.signals:
            bits = engine.signals[fields].width // 2
            second, first = divmod(engine[fields], 2**bits)
            engine.drive(**{fields: second << bits | second ^ self._only_dropped(first ^ second)})
        elif (
            engine[f"{_LOAD}.busy_o"]
            and first_field(Load, engine[f"{_LOAD}.instr_q"]) == Decode.SAMPLE_SECRET
        ):
            change_squeezed(engine, self._only_dropped)

    def _only_dropped(self, word: int) -> int:
        least_dropped = 9 if self._alg.eta == 4 else 15
        halves = ((word >> shift & 15, shift) for shift in range(0, 64, 4))
        return sum(n << shift for n, shift in halves if n >= least_dropped)

    def _key(self, field: int | None = None) -> Key:
        """A random one, or one whose s1 and s2 have only this field."""
        alg, draw = self._alg, self._draw
        fields = range(2 * alg.eta + 1) if field is None else [field]
        bits = (2 * alg.eta).bit_length()
        s1, s2 = (
            packed(draw.choices(fields, k=rows * COEFFICIENTS), bits) for rows in (alg.l, alg.k)
        )
        t0 = draw.randbytes(alg.k * COEFFICIENTS * T0_BITS // 8)
        return Key(self._rho, draw.randbytes(K_BYTES), draw.randbytes(alg.tr_bytes), s1, s2, t0)

    def _whole_key(self) -> Key:
        """One whose t0 and tr follow from the rest."""
        dsa, key = leaks.scheme(self._alg), self._key()
        s1, s2 = dsa._unpack_sk(bytes(key))[3:5]
        t = (dsa._expand_matrix_from_seed(key.rho) @ s1.to_ntt()).from_ntt() + s2
        t1, t0 = t.power_2_round(dsa.d)
        return key._replace(t0=t0.bit_pack_t0(), tr=dsa._h(dsa._pack_pk(key.rho, t1), len(key.tr)))

    def _signing(self, key: Key) -> Signing:
        return Signing(key, self._draw.randbytes(MU_BYTES))

    def _attempts(self, signing: Signing) -> Iterator[Attempt]:
        attempts = leaks.attempts(self._alg, bytes(signing.key), signing.mu)
        return itertools.islice(attempts, MAX_ATTEMPTS)

    def _job(self, signing: Signing) -> Job:
        message = protocol.external_mu(signing.mu)
        return Job.of(protocol.sign(self._alg, bytes(signing.key), bytes(32), message))


def with_loaded_keys(alg: MlDsa, pairs: list[Pair]) -> Iterator[Pair]:
    """The first and the last pair of signings again, and a pair of loadings."""
    signings = [pair for pair in pairs if pair.one.command.op == Op.SIGN]
    size = alg.private_key_bytes

    def load(job: Job) -> Job:
        return Job.of(protocol.load_private_key(alg, job.packet[:size]))

    def sign(job: Job) -> Job:
        return Job(replace(job.command, op=Op.SIGN_LOADED), job.packet[size:], job.packet[:size])

    for pair in signings[:1]:
        yield Pair("load, other s1, s2 and t0", load(pair.one), load(pair.other))
    for pair in signings[:1] + signings[-1:]:
        yield pair._replace(name=f"loaded, {pair.name}", one=sign(pair.one), other=sign(pair.other))
