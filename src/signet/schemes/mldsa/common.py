"""The word memory's layout, and the steps that the operations share."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from signet.microcode.block import Slot, Span, accumulator, vector
from signet.microcode.isa import RING_SLOTS, Absorb, Condition
from signet.microcode.program import Program
from signet.microcode.words import Region, joined
from signet.schemes.mldsa.block import RHO, MlDsaBlock
from signet.schemes.mldsa.isa import Decode, Encode
from signet.spec.algorithms import T0_BITS, MlDsa

Entry = tuple[int, int]  # of the matrix: row and column
_Block = TypeVar("_Block", bound=MlDsaBlock)


def stored_entry(i: int, j: int) -> Slot:
    """Where a loaded key keeps the matrix."""
    return Slot("matrix", 8 * i + j)


class Operation(Generic[_Block]):
    """One operation's programs for one parameter set. With `loaded`, those for a loaded key."""

    def __init__(self, program: Program[_Block], *, loaded: bool = False) -> None:
        self.program, self.loaded = program, loaded
        assert isinstance(program.level, MlDsa)
        self.machine, self.level = program.machine, program.level
        self.k, self.l = self.level.k, self.level.l
        self.hint_words = -(-self.level.hint_bytes // 8)
        self.ring_step = RING_SLOTS // 4 * self.level.ring_turns
        self.challenge = vector(7)  # no vector is longer than seven

        self.free = Region(0, self.machine.memory_words)
        self.rho, self.signing_seed = self.free.take(RHO.words), self.free.take(4)
        self.tr = self.free.take(8, alternate_words=4)
        self.mu = self.free.take(8)
        self.rnd = self.free.take(4)
        self.secret_seed = self.free.take(8)
        self.commitment = self.free.take(self.level.collision_bits // 32, alternate_words=4)

    def entries(self, together: int = 2) -> list[Entry]:
        """The matrix by rows, but the first few by columns, in step with the vector's arrival."""
        first = [(i, j) for j in range(self.l) for i in range(together)]
        return first + [(i, j) for i in range(together, self.k) for j in range(self.l)]

    def matrix(self, b: MlDsaBlock, i: int, j: int) -> Slot:
        return stored_entry(i, j) if self.loaded else b.matrix(i, j)

    def store_matrix(self, b: MlDsaBlock) -> None:
        for i in range(self.k):
            for j in range(self.l):
                b.matrix(i, j, stored_entry(i, j))

    def hash_rows(self, b: MlDsaBlock, head: Span, rows: list[Span], done: Iterator[int]) -> None:
        """Hash `head` and the rows: each as `done` yields it, unless the matrix has the sponge."""
        if self.machine.matrix_cores or self.loaded:
            b.absorb(head)
            for i in done:
                b.absorb(rows[i])
        else:
            list(done)
            b.absorb(head, joined(rows[:-1]), rows[-1])
        b.shake()

    def message_representative(self, b: MlDsaBlock) -> None:
        with b.only_if(Condition.OWN_MU):
            b.shake(self.tr, end=Absorb.MESSAGE)
            b.squeeze(self.mu)
        with b.only_if(Condition.EXTERNAL_MU, odds=0):
            b.receive(self.mu, last=True)

    def sample_challenge(self, b: MlDsaBlock) -> None:
        b.shake(self.commitment)
        b.load(Decode.SAMPLE_CHALLENGE, ntt=self.challenge)

    def make_hints(self, b: MlDsaBlock, i: int, t0: Slot) -> None:
        """From row i of w - c s2, in its accumulator."""
        # A coefficient of c t0 is a sum of tau coefficients of t0, which may never be enough.
        if self.level.tau << (T0_BITS - 1) >= self.level.gamma2:
            b.store(Encode.CHECK_CT0, b.finish(accumulator(i), t0, self.challenge, add=False))
        b.store(Encode.MAKE_HINT, b.finish(accumulator(i), t0, self.challenge), row=i)
