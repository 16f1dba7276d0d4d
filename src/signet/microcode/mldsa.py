"""ML-DSA as programs for the engine. The algorithms cited are those of FIPS 204."""

from collections.abc import Iterable, Iterator

from signet.microcode.block import ONE, Block, Slot, Span, accumulator, key, small, vector
from signet.microcode.isa import NEXT_ATTEMPT, Absorb, Condition, Decode, Encode, Flow
from signet.microcode.levels import T0_BITS, T1_BITS, Level
from signet.microcode.machine import Machine
from signet.microcode.program import Program, Region

#: No vector is longer than seven, which leaves this slot for the challenge.
CHALLENGE = vector(7)


class MlDsa:
    """The programs of one parameter set."""

    def __init__(self, machine: Machine, level: Level) -> None:
        self.machine, self.level = machine, level
        k, l = self.k, self.l = level.k, level.l  # noqa: E741 (the standard's name)

        memory = Region(0, machine.memory_words)
        self.rho, self.signing_seed, self.tr = memory.take(4), memory.take(4), memory.take(8)
        self.mu, self.rnd, self.secret_seed = memory.take(8), memory.take(4), memory.take(8)
        self.commitment = memory.take(level.commitment_words)
        self.hints = Span(self.rnd.addr, level.hint_words)  # when the two seeds are not in use

        # The rest serves three purposes in turn. A private key is transformed before z is packed.
        keys = memory.rest()
        self.t0 = keys.polynomials(k, T0_BITS)
        signing = keys.rest()
        self.t1 = keys.polynomials(k, T1_BITS)
        self.s1 = keys.polynomials(l, level.secret_bits)
        self.s2 = keys.polynomials(k, level.secret_bits)

        self.w1 = signing.rest().polynomials(k, level.high_bits)
        self.z = signing.polynomials(l, level.mask_bits)

        verifying = memory.rest()
        self.seen_t1 = verifying.polynomials(k, T1_BITS)
        self.seen_w1 = verifying.rest().polynomials(k, level.high_bits)
        self.seen_z = verifying.polynomials(l, level.mask_bits)

    def write(self, program: Program) -> None:
        """The entries, in the order of their codes on cmd_op_i."""
        with program.block(entry=0) as b:
            self.generate_key(b, send=True)

        with program.block(entry=1, then=Flow.JUMP, to="sign") as b:
            b.receive(joined([self.rho, self.signing_seed, self.tr]))
            b.seed_matrix(self.rho)
            b.receive(joined(self.s1 + self.s2))
            b.receive(joined(self.t0))
        with program.block(entry=2, then=Flow.JUMP, to="sign") as b:
            self.generate_key(b, send=False)
        with program.block("sign", then=Flow.JUMP, to="attempt") as b:
            self.prepare_signing(b)
        with program.block("attempt", then=Flow.RETRY, to="attempt") as b:
            self.attempt(b)
        with program.block() as b:
            b.store(Encode.HINTS, target=self.hints)
            b.send(self.commitment)
            b.send(joined(self.z))
            b.send_hints(self.hints)

        with program.block(entry=3) as b:
            self.verify(b)

        with program.block(entry=4, then=Flow.JUMP, to="public key") as b:
            self.check_key(b)
        with program.block("public key") as b:
            b.send(self.rho)
            b.send(joined(self.t1), last=True)

    # Keys.

    def generate_key(self, b: Block, *, send: bool) -> None:
        """Algorithm 6. Without `send`, the key stays in the word memory, to sign with."""
        seed = self.rnd
        b.receive(seed, last=send)
        b.shake(seed, end=Absorb.NONCE, nonce=self.k + 256 * self.l)
        b.squeeze(self.rho, self.secret_seed, self.signing_seed)
        b.seed_matrix(self.rho)

        for r, packed in enumerate(self.s1 + self.s2):
            row = r if r < self.l else r - self.l
            b.shake(self.secret_seed, end=Absorb.NONCE, nonce=r)
            b.load(Decode.SAMPLE_SECRET, ntt=vector(r) if r < self.l else None, copy=small(row))
            b.store(Encode.SECRET, target=packed, row=row)
        if send:
            b.send(joined([self.rho, self.signing_seed]))
            b.send(joined(self.s1))

        for i in self.derive_t(b):
            if send:
                for segment in (self.s2, self.t1, self.t0):
                    b.send(segment[i])
        b.squeeze(self.tr)
        if send:
            b.send(self.tr, last=True)

    def check_key(self, b: Block) -> None:
        """Derive t from a private key's rho, s1 and s2, and compare its t0 and tr."""
        b.receive(joined([self.rho, self.signing_seed, self.tr]))
        b.seed_matrix(self.rho)
        b.receive(joined(self.s1 + self.s2))
        for j in range(self.l):
            b.load(Decode.SECRET, self.s1[j], ntt=vector(j))
        for i in range(self.k):
            b.load(Decode.SECRET, self.s2[i], copy=small(i))
        for i in self.derive_t(b):
            b.expect(self.t0[i], last=i == self.k - 1)
        b.expect_hash(self.tr)

    def derive_t(self, b: Block) -> Iterator[int]:
        """(t1, t0) = Power2Round(A s1 + s2), yielding each row's number; then tr is ready."""
        b.absorb(self.rho)
        for i, row in self.matrix_product(b, self.entries()):
            b.store(Encode.T1, row, self.t1[i], row=i)
            b.store(Encode.T0, row, self.t0[i], row=i)
            b.absorb(self.t1[i])
            yield i
        b.shake()

    # Signing: Algorithm 7. While an attempt is hashed and checked, the next one gets a head start,
    # with its masks and some of the products of A y.

    def prepare_signing(self, b: Block) -> None:
        b.receive(self.rnd)
        self.message_representative(b)
        b.shake(self.signing_seed, self.rnd, self.mu)
        b.squeeze(self.secret_seed)
        for j in range(self.l):
            self.expand_mask(b, j, ahead=False)
        self.head_start(b, ahead=False)

    def attempt(self, b: Block) -> None:
        k, l = self.k, self.l  # noqa: E741 (the standard's name)
        s1, minus_s2, t0 = (
            [key(first + i) for i in range(count)] for first, count in ((0, l), (l, k), (l + k, k))
        )

        with b.only_if(Condition.FIRST_ATTEMPT):
            for i in range(k):
                b.load(Decode.MINUS_SECRET, self.s2[i], ntt=minus_s2[i])
        for j in range(l):
            self.expand_mask(b, j, ahead=True)

        early = self.early_entries()
        rest = [(i, j) for i in range(k) for j in range(l) if (i, j) not in early]
        b.absorb(self.mu)
        for i, w in self.matrix_product(b, rest, keep=True):
            b.store(Encode.HIGH, w, self.w1[i])
            b.absorb(self.w1[i])
        b.shake()
        b.squeeze(self.commitment)
        self.sample_challenge(b)

        with b.only_if(Condition.FIRST_ATTEMPT):
            for j in range(l):
                b.load(Decode.SECRET, self.s1[j], ntt=s1[j])
            for i in range(k):
                b.load(Decode.T0, self.t0[i], ntt=t0[i])

        self.head_start(b, ahead=True)

        # The likelier check comes first. The accumulators hold w, and then w - c s2.
        spare = accumulator(NEXT_ATTEMPT + 7)
        with b.only_if(Condition.NOT_REJECTED):
            for i in range(k):
                r = b.finish(accumulator(i), minus_s2[i], CHALLENGE, keep=True)
                b.store(Encode.CHECK_LOW, r, row=i)
            for j in range(l):
                b.multiply(spare, ONE, vector(j), add=False)
                b.store(Encode.Z, b.finish(spare, s1[j], CHALLENGE), self.z[j])
            for i in range(k):
                if self.level.ct0_can_be_too_large:
                    b.store(Encode.CHECK_CT0, b.finish(spare, t0[i], CHALLENGE, add=False))
                b.store(Encode.MAKE_HINT, b.finish(accumulator(i), t0[i], CHALLENGE), row=i)

    def expand_mask(self, b: Block, j: int, *, ahead: bool) -> None:
        """Polynomial j of Algorithm 34, for this attempt or the next."""
        b.shake(self.secret_seed, end=Absorb.KAPPA, nonce=self.l * ahead + j)
        b.load(Decode.SAMPLE_MASK, ntt=vector(NEXT_ATTEMPT * ahead + j))

    def early_entries(self) -> list[tuple[int, int]]:
        """The head start. It finishes no row, so all of it stays in the accumulators."""
        import os
        n = int(os.environ.get("HS", "12"))
        return [(i, j) for i in range(min(self.k, 7)) for j in range(self.l - 1)][:n]

    def head_start(self, b: Block, *, ahead: bool) -> None:
        first = NEXT_ATTEMPT * ahead
        for i, j in sorted(self.early_entries(), key=lambda entry: entry[1]):
            b.multiply(accumulator(first + i), b.matrix(i, j), vector(first + j), add=j > 0)

    # Verification.

    def verify(self, b: Block) -> None:
        """Algorithm 8. Every check runs to its end, whatever the others found."""
        b.receive(self.rho)
        b.seed_matrix(self.rho)
        b.receive(self.commitment)
        for j in range(self.l):
            b.receive(self.seen_z[j])
            b.load(Decode.Z, self.seen_z[j], ntt=vector(j))
        self.sample_challenge(b)
        b.receive(self.hints)
        for i in range(self.k):
            b.receive(self.seen_t1[i])
            b.load(Decode.MINUS_T1, self.seen_t1[i], ntt=key(i))
            if i == 1:
                b.load(Decode.HINTS, self.hints)

        with b.only_if(Condition.OWN_MU):
            b.shake(self.rho, joined(self.seen_t1))
            b.squeeze(self.tr)
        self.message_representative(b)

        b.absorb(self.mu)
        for i, j in self.entries():
            b.multiply(accumulator(i), b.matrix(i, j), vector(j), add=j > 0)
            if j == self.l - 1:
                w = b.finish(accumulator(i), key(i), CHALLENGE)
                b.store(Encode.USE_HINT, w, self.seen_w1[i], row=i)
                b.absorb(self.seen_w1[i])
        b.shake()
        b.expect_hash(self.commitment)

    # Shared steps.

    def message_representative(self, b: Block) -> None:
        with b.only_if(Condition.OWN_MU):
            b.shake(self.tr, end=Absorb.MESSAGE)
            b.squeeze(self.mu)
        with b.only_if(Condition.EXTERNAL_MU):
            b.receive(self.mu, last=True)

    def sample_challenge(self, b: Block) -> None:
        b.shake(self.commitment)
        b.load(Decode.SAMPLE_CHALLENGE, ntt=CHALLENGE)

    def entries(self) -> list[tuple[int, int]]:
        """The matrix by rows, but the first few by columns, in step with the vector's transforms."""
        together = min(self.k, self.machine.transform_cycles // self.machine.groups)
        first = [(i, j) for j in range(self.l) for i in range(together)]
        return first + [(i, j) for i in range(together, self.k) for j in range(self.l)]

    def matrix_product(
        self, b: Block, entries: Iterable[tuple[int, int]], *, keep: bool = False
    ) -> Iterator[tuple[int, Slot]]:
        """Add these entries' products with the vector, yielding each finished row."""
        for i, j in entries:
            if j < self.l - 1:
                b.multiply(accumulator(i), b.matrix(i, j), vector(j), add=j > 0)
            else:
                yield i, b.finish(accumulator(i), b.matrix(i, j), vector(j), keep=keep)


def joined(spans: list[Span]) -> Span:
    """Spans that follow each other, as one."""
    return Span(spans[0].addr, spans[-1].end - spans[0].addr)
