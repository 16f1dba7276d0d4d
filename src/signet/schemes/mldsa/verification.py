"""Algorithm 8. Every check runs to its end, whatever the others found."""

from collections.abc import Iterator

from signet.microcode.block import Slot, accumulator, key, vector
from signet.microcode.isa import Condition, Flow
from signet.microcode.program import Program
from signet.microcode.words import joined
from signet.schemes.mldsa.block import MlDsaBlock
from signet.schemes.mldsa.common import Operation
from signet.schemes.mldsa.isa import Decode, Encode
from signet.spec.algorithms import T1_BITS
from signet.spec.ports import Op


class Verification(Operation[MlDsaBlock]):
    def __init__(self, program: Program[MlDsaBlock], *, loaded: bool = False) -> None:
        super().__init__(program, loaded=loaded)
        self.t1 = self.free.polynomials(self.k, T1_BITS)
        self.w1 = self.free.polynomials(self.k, self.level.high_bits)

    def write(self) -> None:
        if self.loaded:
            with self.program.block(Op.LOAD_PUBLIC_KEY) as b:
                self.load_key(b)
            self.program.barrier(Flow.FINISH)

        with self.program.block(Op.VERIFY_LOADED if self.loaded else Op.VERIFY) as b:
            self.verify(b)
        self.program.barrier(Flow.FINISH)

    def verify(self, b: MlDsaBlock) -> None:
        if not self.loaded:
            b.receive(self.rho)
            b.seed_matrix(self.rho)
        b.receive(self.commitment)
        rows = self.commitment_rows(b)
        next(rows)  # By the first row, all the input is in and mu is known.
        self.hash_rows(b, self.mu, self.w1, rows)
        b.store(Encode.CHECK_PADDING)
        b.expect_hash(self.commitment)

    def load_key(self, b: MlDsaBlock) -> None:
        b.receive(self.rho)
        b.seed_matrix(self.rho)
        for i in range(self.k):
            b.receive(self.t1[i], last=i == self.k - 1)
            b.load(Decode.MINUS_T1, self.t1[i], ntt=key(i))
        self.store_matrix(b)
        self.hash_key(b)

    def commitment_rows(self, b: MlDsaBlock) -> Iterator[int]:
        """w1 = UseHint(h, A z - c t1 2^d). Yields once when mu is ready, then each row's number."""
        for i, j in self.entries():
            if i == 0:
                b.load(Decode.Z, ntt=vector(j))
            total = accumulator(i % max(2, self.machine.row_slots))
            b.multiply(total, self.matrix(b, i, j), vector(j), add=j > 0)
            if j < self.l - 1:
                continue
            if i == 0:
                self.read_the_rest(b)
                yield -1
            w = b.finish(total, self.minus_t1(b, i), self.challenge)
            b.store(Encode.USE_HINT, w, self.w1[i], row=i)
            yield i

    def read_the_rest(self, b: MlDsaBlock) -> None:
        self.sample_challenge(b)
        b.receive_hints(self.hint_words)
        if not self.loaded:
            for row in self.t1:
                b.receive(row)
            with b.only_if(Condition.OWN_MU):
                self.hash_key(b)
        self.message_representative(b)

    def hash_key(self, b: MlDsaBlock) -> None:
        b.shake(self.rho, joined(self.t1[:-1]), self.t1[-1])
        b.squeeze(self.tr)

    def minus_t1(self, b: MlDsaBlock, i: int) -> Slot:
        if self.loaded:
            return key(i)
        slot = key(i % self.machine.row_slots)
        b.load(Decode.MINUS_T1, self.t1[i], ntt=slot)
        return slot
