"""The t-test's windows on the whole peripheral: a seed's two ways in, and a whole signature.

The classes differ in their keys, and whatever is opened has the same distribution in both. So every
register can be watched.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from signet.spec.algorithms import (
    COEFFICIENTS,
    K_BYTES,
    RHO_BYTES,
    RND_BYTES,
    SEED_BYTES,
    SHARED_CODES,
)
from signet.spec.errors import ToolError
from signet.spec.ports import ENTROPY_WORDS, Op
from verification.leakage.peripheral.bench import Bench, Script, library
from verification.leakage.tracing import Shown, Sums, Window, places_to_watch
from verification.registers import Register
from verification.support import reference
from verification.support.bits import packed
from verification.support.peripheral import REGS
from verification.support.reference import ML_DSA_44 as ALG
from verification.support.shares import add_to_secrets, xor

_CODE = SHARED_CODES[ALG]
# The generator never sees a secret. A table as small as a queue may well be made of flip-flops.
_UNWATCHED = re.compile(r"\bu_(random|entropy)\.")
_MOST_WORDS = 32
# The seed's hash opens rho later than this.
_ARRIVING_CYCLES = 100
# A first attempt that passes has sent its first bytes by then.
_SIGNING_CYCLES = 15_400


def _is_watched(register: Register) -> bool:
    is_large = register.is_memory and register.words > _MOST_WORDS
    return not (is_large or _UNWATCHED.search(register.name))


class Tracer:
    def __init__(
        self,
        add: Callable[["Tracer", Script, bool], None],
        cycles: int,
        path: Path,
        generator: np.random.Generator,
        masks: bool,
    ) -> None:
        self._add, self._cycles, self._masks = add, cycles, masks
        self._bench, self.generator = Bench(path), generator
        places = places_to_watch(self._bench.registers, _is_watched)
        self._bench.watch(places)
        self.watched = [self._bench.registers[place] for place in places]

    def secret(self, fixed: bool, count: int) -> bytes:
        return bytes(count) if fixed else self.generator.bytes(count)

    def mask(self, count: int) -> bytes:
        return self.generator.bytes(count) if self._masks else bytes(count)

    def trace(self, fixed: bool, sums: Sums | None) -> Shown:
        script = Script().entropy(self.generator.bytes(4 * ENTROPY_WORDS)).record(self._cycles)
        end = script.cycles + self._cycles
        self._add(self, script, fixed)
        (status,) = self._bench.run(script.idle(end - script.cycles).read("STATUS").zeroize(), sums)
        if not status & REGS["STATUS_BUSY"]:
            raise ToolError(f"the command ended within its window, with the status {status:#x}")
        return Shown(self._cycles, None)


def _seed_shares(tracer: Tracer, fixed: bool) -> tuple[bytes, bytes]:
    mask = tracer.mask(SEED_BYTES)
    return xor(tracer.secret(fixed, SEED_BYTES), mask), mask


def writing(tracer: Tracer, script: Script, fixed: bool) -> None:
    """The filler is zeros, as the least that a user may send."""
    script.command(Op.KEYGEN, _CODE, bytes(SEED_BYTES).join(_seed_shares(tracer, fixed)))


def storing(tracer: Tracer, script: Script, fixed: bool) -> None:
    script.store(_CODE, b"".join(_seed_shares(tracer, fixed))).command(Op.KEYGEN, _CODE, None)


def signing(tracer: Tracer, script: Script, fixed: bool) -> None:
    """The classes differ in K, s1 and s2, which the engine does not compare with t0.

    A new rnd makes y uniform in both, and then so are w1, the challenge, the checks and z.
    """
    alg, (_, usual) = ALG, reference.keys(ALG)
    fields = tracer.generator.integers(2 * alg.eta + 1, size=(alg.l + alg.k) * COEFFICIENTS)
    key = b"".join(
        (
            usual[:RHO_BYTES],
            tracer.secret(fixed, K_BYTES),
            usual[RHO_BYTES + K_BYTES : reference.s1_offset(alg)],
            packed(np.where(fixed, alg.eta, fields), alg.secret_bits),
            usual[reference.t0_offset(alg) :],
        )
    )
    mask, rnd = tracer.mask(alg.second_share_bytes), tracer.generator.bytes(RND_BYTES)
    script.command(Op.SIGN, _CODE, add_to_secrets(alg, key, mask) + mask + rnd)


WINDOWS = {
    "writing": Window(library, partial(Tracer, writing, _ARRIVING_CYCLES)),
    "storing": Window(library, partial(Tracer, storing, _ARRIVING_CYCLES)),
    "signing": Window(library, partial(Tracer, signing, _SIGNING_CYCLES)),
}
