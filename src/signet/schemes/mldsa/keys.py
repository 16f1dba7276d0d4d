"""Algorithm 6, in one block that serves three commands: it also makes the key for signing from a
seed, and derives t anew to check a private key."""

from collections.abc import Iterator
from itertools import chain

from signet.microcode.block import accumulator, vector
from signet.microcode.isa import BRIEF_WIPE_WORDS, Absorb, Condition, Flow, Variant
from signet.microcode.program import Program
from signet.microcode.words import Region, joined
from signet.schemes.mldsa.block import MlDsaBlock, small
from signet.schemes.mldsa.commands import Flag
from signet.schemes.mldsa.common import Operation
from signet.schemes.mldsa.isa import Decode, Encode
from signet.spec.algorithms import T0_BITS, T1_BITS
from signet.spec.ports import Op

GENERATING, SIGNING, CHECKING, FROM_SEED = map(Condition.of_flag, Flag)


class PrivateKeyOperation(Operation[MlDsaBlock]):
    """One that has a whole private key in the word memory."""

    def __init__(self, program: Program[MlDsaBlock], *, loaded: bool = False) -> None:
        super().__init__(program, loaded=loaded)
        self.over_t0 = self.free.overlay()
        self.t0 = self.free.polynomials(self.k, T0_BITS)
        self.over_the_rest = self.free.overlay()
        self.t1 = self.free.polynomials(self.k, T1_BITS)
        self.s1 = self.free.polynomials(self.l, self.level.secret_bits)
        self.s2 = self.free.polynomials(self.k, self.level.secret_bits)

    def receive_up_to_t0(self, b: MlDsaBlock) -> None:
        b.receive(joined([self.rho, self.signing_seed]))
        b.seed_matrix(self.rho)
        b.receive(self.tr)
        b.receive(joined(self.s1))
        b.receive(joined(self.s2))


class Keys(PrivateKeyOperation):
    def write(self) -> None:
        program = self.program
        if self.machine.erases:
            KeysInPassing(program).write()
        with program.block(Op.CHECK_KEY) as b:
            self.receive_up_to_t0(b)
            for j in range(self.l):
                b.load(Decode.SECRET, self.s1[j], ntt=vector(j))
            for i in range(self.k):
                b.load(Decode.SECRET, self.s2[i], copy=small(i))
        program.barrier(Flow.JUMP, "derive")

        if self.machine.erases:
            with program.block(Op.SIGN_FROM_SEED, "derive") as b:
                b.left_out = [GENERATING]
                self.derive(b)
            program.verdict()
        else:
            with program.block(Op.KEYGEN, Op.SIGN_FROM_SEED, "derive") as b:
                self.derive(b)
            program.barrier(Flow.FINISH, only_if=GENERATING)
        program.barrier(Flow.JUMP, "sign", only_if=SIGNING)

        with program.block() as b:
            b.send(self.rho)
            b.send(joined(self.t1), last=True)
        program.barrier(Flow.FINISH)

    def derive(self, b: MlDsaBlock) -> None:
        self.expand_seed(b)
        rows = self.rows_of_t(b)
        next(rows)  # By the first row, the sponge has sampled all the secrets.
        self.hash_rows(b, self.rho, self.t1, rows)
        with b.only_if(FROM_SEED):
            b.squeeze(self.tr)
        with b.only_if(GENERATING):
            b.send(self.tr, last=True)
        with b.only_if(CHECKING, odds=0):
            b.expect_hash(self.tr)

    def expand_seed(self, b: MlDsaBlock) -> None:
        seed = self.rnd
        with b.only_if(GENERATING):
            b.receive(seed, last=True)
        with b.only_if(SIGNING, odds=0):
            b.receive(seed)
        with b.only_if(FROM_SEED):
            b.absorb(seed)
            with b.only_in(Variant.ALTERNATE):
                b.shake()
            with b.only_in(Variant.STANDARD):
                b.shake(end=Absorb.NONCE, nonce=self.k + 256 * self.l)
            b.squeeze(self.rho, self.secret_seed, self.signing_seed)
            b.seed_matrix(self.rho)
        with b.only_if(GENERATING):
            b.send(joined([self.rho, self.signing_seed]))

    def sample_secret(self, b: MlDsaBlock, r: int) -> None:
        """Polynomial r of Algorithm 33: those of s1, then those of s2."""
        row = r if r < self.l else r - self.l
        with b.only_if(FROM_SEED):
            b.shake(self.secret_seed, end=Absorb.NONCE, nonce=r)
            b.load(Decode.SAMPLE_SECRET, ntt=vector(r) if r < self.l else None, copy=small(row))
            b.store(Encode.SECRET, target=(self.s1 + self.s2)[r], row=row)

    def rows_of_t(self, b: MlDsaBlock) -> Iterator[int]:
        """Power2Round(A s1 + s2). Yields once before the first row, then each row's number."""
        for i, j in self.entries():
            if i == 0:
                self.sample_secret(b, j)
            if j < self.l - 1:
                b.multiply(accumulator(i), b.matrix(i, j), vector(j), add=j > 0)
                continue
            t = b.finish(accumulator(i), b.matrix(i, j), vector(j))
            if i == 0:
                for r in range(self.l, self.l + self.k):
                    self.sample_secret(b, r)
                with b.only_if(GENERATING):
                    b.send(joined(self.s1))
                    b.send(joined(self.s2))
                yield -1
            b.store(Encode.T1, t, self.t1[i], row=i)
            b.store(Encode.T0, t, self.t0[i], row=i)
            with b.only_if(GENERATING):
                b.send(self.t1[i])
                b.send(self.t0[i])
            with b.only_if(CHECKING, odds=0):
                b.expect(self.t0[i], last=i == self.k - 1)
            yield i


class KeysInPassing(Keys):
    """Key generation alone needs no part of the key once it is sent. So the parts take turns in
    the words that a brief wipe reaches."""

    def __init__(self, program: Program[MlDsaBlock]) -> None:
        super().__init__(program)
        parts = [joined(self.s1 + self.s2), *chain(*zip(self.t1, self.t0, strict=True))]
        reached = Region(self.t0[0].addr, BRIEF_WIPE_WORDS)
        secrets, *rows = reached.in_turn(part.words for part in parts)
        polynomials = secrets.split(self.l + self.k)
        self.s1, self.s2 = polynomials[: self.l], polynomials[self.l :]
        self.t1, self.t0 = rows[::2], rows[1::2]

    def write(self) -> None:
        with self.program.block(Op.KEYGEN) as b:
            b.left_out = [SIGNING, CHECKING]
            self.derive(b)
        self.program.barrier(Flow.FINISH_ERASED)
