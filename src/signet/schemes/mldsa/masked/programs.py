"""Algorithms 6 and 7 with every secret in shares. The alternate variant takes its key so."""

from collections.abc import Iterator
from dataclasses import replace

from signet.microcode.block import Slot, Span, accumulator, key, vector
from signet.microcode.isa import Condition, Flow, Variant
from signet.microcode.machine import MACHINES, Schedule
from signet.microcode.program import Program, Section
from signet.microcode.words import joined
from signet.schemes.mldsa.common import Operation
from signet.schemes.mldsa.isa import Decode, Encode
from signet.schemes.mldsa.keys import CHECKING, FROM_SEED, GENERATING, SIGNING
from signet.schemes.mldsa.masked.block import MaskedBlock, Shares, sample_buffer
from signet.schemes.mldsa.masked.isa import SHARE_WORDS, Carry, Rounding, Secret
from signet.spec.algorithms import ML_DSA, T0_BITS, T1_BITS
from signet.spec.ports import Op

# The first three follow the seed's hash, and s1 and s2 follow K, as in a key.
SEED, RHO, SECRET_SEED, K = Shares(0, 4), Shares(4, 4), Shares(8, 8), Shares(16, 4)


def write(section: Section) -> None:
    for level in ML_DSA:
        program = Program(section, MACHINES[Schedule.OVERLAP_1], level, MaskedBlock)
        Keys(program).write()
        Signing(program).write()
        program.link()


class MaskedOperation(Operation[MaskedBlock]):
    def __init__(self, program: Program[MaskedBlock]) -> None:
        super().__init__(program)
        self.tr, self.commitment = (
            replace(span, alternate_words=None) for span in (self.tr, self.commitment)
        )
        self.t0 = self.free.polynomials(self.k, T0_BITS)
        row = 4 * self.level.secret_bits
        self.secrets = [Shares(K.end + r * row, row) for r in range(self.l + self.k)]
        self.s1_and_s2 = Shares(K.end, len(self.secrets) * row)
        self.private_parts = Shares(K.addr, K.words + self.s1_and_s2.words)

    def receive_up_to_t0(self, b: MaskedBlock) -> None:
        b.receive(self.rho)
        b.seed_matrix(self.rho)
        b.receive_share(K)
        b.receive(self.tr)
        b.receive_share(self.s1_and_s2)


class Keys(MaskedOperation):
    def __init__(self, program: Program[MaskedBlock]) -> None:
        super().__init__(program)
        self.t1 = self.free.polynomials(self.k, T1_BITS)

    def write(self) -> None:
        program = self.program
        with program.block(Op.CHECK_KEY) as b:
            self.receive_up_to_t0(b)
        program.barrier(Flow.JUMP, "derive")

        with program.block(Op.KEYGEN, Op.SIGN_FROM_SEED, "derive") as b:
            self.expand_seed(b)
            self.hash_rows(b, self.rho, self.t1, self.rows_of_t(b))
            with b.only_if(FROM_SEED):
                b.squeeze(self.tr)
            with b.only_if(GENERATING):
                self.send_keys(b)
            with b.only_if(CHECKING, odds=0):
                b.expect_hash(self.tr)
        program.barrier(Flow.FINISH, only_if=GENERATING)
        program.barrier(Flow.JUMP, "sign", only_if=SIGNING)

        with program.block() as b:
            b.send(self.rho)
            b.send(joined(self.t1), last=True)
        program.barrier(Flow.FINISH)

    def expand_seed(self, b: MaskedBlock) -> None:
        for condition in (GENERATING, SIGNING):
            last = condition is GENERATING
            with b.only_if(condition, odds=last):
                with b.only_in(Variant.STANDARD):
                    b.receive_share(SEED, last=last)
                with b.only_in(Variant.ALTERNATE):
                    b.receive_share(SEED)
                    b.receive(self.rnd)  # the filler
                    b.receive_share(SEED, second=True, last=last)
        with b.only_if(FROM_SEED):
            b.shake_shares(SEED, end=Carry.NONCE, nonce=self.k + 256 * self.l)
            b.squeeze_shares(Shares(RHO.addr, K.end - RHO.addr))
            b.open_rho(RHO)
            b.seed_matrix(self.rho)

    def secret(self, b: MaskedBlock, r: int, target: Slot) -> None:
        """Polynomial r of Algorithm 33, or of the key that is checked."""
        slot = b.next_plain()
        with b.only_if(FROM_SEED):
            b.shake_shares(SECRET_SEED, end=Carry.NONCE, nonce=r)
            b.squeeze_shares(sample_buffer(r))
            b.sample(r, self.secrets[r], slot)
        with b.only_if(CHECKING, odds=0):
            b.decode(Secret.KEY, self.secrets[r], slot)
        b.transform(slot, target)

    def rows_of_t(self, b: MaskedBlock) -> Iterator[int]:
        """The masked hash sets the pace, so the matrix goes by columns, in step with it."""
        for i, j in self.entries(together=self.k):
            if i == 0:
                self.secret(b, j, vector(j))
            b.multiply(accumulator(i), b.matrix(i, j), vector(j), add=j > 0)
        for i in range(self.k):
            self.secret(b, self.l + i, s2 := vector((self.l + i) % 8))
            t = b.finish_sum(accumulator(i), s2)
            b.store(Encode.T1, t, self.t1[i], row=i)
            b.store(Encode.T0, t, self.t0[i], row=i)
            with b.only_if(CHECKING, odds=0):
                b.expect(self.t0[i], last=i == self.k - 1)
            yield i

    def send_keys(self, b: MaskedBlock) -> None:
        b.send(self.rho)
        with b.only_in(Variant.STANDARD):
            b.send_opened(self.private_parts)
        with b.only_in(Variant.ALTERNATE):
            b.send_share(self.private_parts)
        for t1, t0 in zip(self.t1, self.t0, strict=True):
            b.send(t1)
            b.send(t0)
        with b.only_in(Variant.ALTERNATE):
            b.send_share(self.private_parts, second=True)
        b.send(self.tr, last=True)


class Signing(MaskedOperation):
    """While an attempt runs, the masked hash makes the bits of the next attempt's y."""

    def __init__(self, program: Program[MaskedBlock]) -> None:
        super().__init__(program)
        self.w1 = self.free.overlay().polynomials(self.k, self.level.high_bits)
        self.z = self.free.polynomials(self.l, self.level.mask_bits)
        self.hints = Span(self.rnd.addr, self.hint_words)
        # From the top down, so that the first ones need not wait for s1 and s2 to be transformed.
        row = 4 * self.level.mask_bits
        fitting = min(self.l, (SHARE_WORDS - K.end) // row)
        self.masks = [Shares(SHARE_WORDS - (n + 1) * row, row) for n in range(fitting)]

    def write(self) -> None:
        program = self.program
        with program.block(Op.SIGN) as b:
            self.receive_up_to_t0(b)
            for row in self.t0:
                b.receive(row)
            with b.only_in(Variant.ALTERNATE):
                b.receive_share(self.private_parts, second=True)
            self.prepare(b)
        program.barrier(Flow.JUMP, "attempt")

        with program.block("sign") as b:
            self.prepare(b)
        program.barrier(Flow.JUMP, "attempt")

        with program.block("attempt") as b:
            self.attempt(b)
        program.barrier(Flow.RETRY, "attempt")

        with program.block() as b:
            b.store(Encode.HINTS, target=self.hints)
            b.send(self.commitment)
            b.send(joined(self.z))
            b.send_hints(self.hints)
        program.barrier(Flow.FINISH)

    def t0_slot(self, i: int) -> Slot:
        return key(self.l + self.k + i)

    def prepare(self, b: MaskedBlock) -> None:
        for i, row in enumerate(self.t0):
            b.load(Decode.T0, row, ntt=self.t0_slot(i))
        for r in reversed(range(self.l + self.k)):
            b.load_shares(Secret.KEY if r < self.l else Secret.MINUS_KEY, self.secrets[r], key(r))
        b.receive(self.rnd)
        self.message_representative(b)
        b.shake_shares(K, self.rnd, self.mu)
        b.squeeze_shares(SECRET_SEED)
        self.hash_masks(b, ahead=0)

    def attempt(self, b: MaskedBlock) -> None:
        self.hash_rows(b, self.mu, self.w1, self.rows_of_w(b))
        b.squeeze(self.commitment)
        self.sample_challenge(b)
        self.hash_masks(b, ahead=1)
        self.check(b)
        with b.only_if(Condition.NOT_REJECTED, odds=0.25):
            self.respond(b)

    def hash_masks(self, b: MaskedBlock, ahead: int) -> None:
        for j in range(len(self.masks)):
            self.hash_mask(b, j, ahead)

    def hash_mask(self, b: MaskedBlock, j: int, ahead: int) -> None:
        b.shake_shares(SECRET_SEED, end=Carry.RETRY_NONCE, nonce=self.l * ahead + j)
        b.squeeze_shares(self.masks[j % len(self.masks)])

    def rows_of_w(self, b: MaskedBlock) -> Iterator[int]:
        for i, j in self.entries(together=3):
            if i == 0:
                if j >= len(self.masks):
                    self.hash_mask(b, j, ahead=0)
                b.load_shares(Secret.MASK, self.masks[j % len(self.masks)], vector(j))
            if j < self.l - 1:
                b.multiply(accumulator(i), b.matrix(i, j), vector(j), add=j > 0)
            else:
                b.high_part(
                    b.finish(accumulator(i), b.matrix(i, j), vector(j), keep=True), i, self.w1[i]
                )
                yield i

    def check(self, b: MaskedBlock) -> None:
        with b.only_if(Condition.NOT_REJECTED):
            for i in range(self.k):  # The accumulators go from w to w - c s2.
                r = b.finish(accumulator(i), key(self.l + i), self.challenge, keep=True)
                b.check(Rounding.CHECK_LOW, r, i)
            for j in range(self.l):
                b.check(Rounding.CHECK_Z, b.response(vector(j), key(j)))

    def respond(self, b: MaskedBlock) -> None:
        """Whatever the plain store unit reads is opened, so z is computed a second time."""
        b.await_verdict()
        for j in range(self.l):
            b.store(Encode.Z, b.response(vector(j), key(j)), self.z[j])
        for i in range(self.k):
            self.make_hints(b, i, self.t0_slot(i))
