"""Algorithm 7, with its loop pipelined: while one attempt is checked, the next ones get a head start.

`ahead` says which attempt a step belongs to, counted from the one that the block checks. Its vector
and accumulator slots alternate from attempt to attempt.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from signet.microcode.block import ONE, Block, Slot, Span, accumulator, key, vector
from signet.microcode.isa import NEXT_ATTEMPT, Absorb, Condition, Decode, Encode, Flow, Op
from signet.microcode.mldsa.common import CHALLENGE, Entry, joined
from signet.microcode.mldsa.keys import PrivateKeyOperation
from signet.microcode.program import Program


@dataclass(frozen=True)
class HeadStart:
    """How much of an attempt is done before the block that checks it."""

    masks: int = 0  # polynomials of y, a block before
    earlier_masks: int = 0  # of those, two blocks before
    products: int = 0  # of A y; with all of them, w1 is hashed too
    together: int = 2  # rows of A y that go column by column
    #: The key is transformed before the loop, which frees its words for w1. Without that, w1 shares
    #: words with z, so a head start finishes no row, and the key's transforms fill the first attempt.
    key_first: bool = False
    keys_before_challenge: int = 23


def of_attempt(index: int, ahead: int) -> int:
    return index + NEXT_ATTEMPT * (ahead % 2)


class Signing(PrivateKeyOperation):
    def __init__(self, program: Program, head_start: HeadStart, *, loaded: bool = False) -> None:
        super().__init__(program, loaded=loaded)
        self.head_start = head_start
        self.key_first = head_start.key_first or loaded
        w1_words = self.over_t0 if self.key_first else self.over_the_rest.overlay()
        self.w1 = w1_words.polynomials(self.k, self.level.high_bits)
        self.z = self.over_the_rest.polynomials(self.l, self.level.mask_bits)
        self.hints = Span(self.rnd.addr, self.level.hint_words)  # once the seeds have served

        entries = self.entries(head_start.together)
        possible = [(i, j) for i, j in entries if self.key_first or j < self.l - 1]
        self.early = [(i, j) for i, j in possible if j < head_start.masks][: head_start.products]
        self.late = [entry for entry in entries if entry not in self.early]

    def write(self) -> None:
        program = self.program
        if self.loaded:
            with program.block(Op.LOAD_PRIVATE_KEY) as b:
                self.receive_key(b, last=True)
                self.transform_key(b, self.key_polynomials())
                self.store_matrix(b)
            program.barrier(Flow.FINISH)
        else:
            with program.block(Op.SIGN) as b:
                self.receive_key(b, last=False)
                self.prepare(b)
            program.barrier(Flow.JUMP, "attempt")

        with program.block(Op.SIGN_LOADED if self.loaded else "sign") as b:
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

    # The key.

    def receive_key(self, b: Block, *, last: bool) -> None:
        self.receive_up_to_t0(b)
        for i, row in enumerate(self.t0):
            b.receive(row, last=last and i == self.k - 1)

    def key_polynomials(self) -> list[tuple[Decode, Span, Slot]]:
        """In the order in which an attempt needs them."""
        return [
            *((Decode.MINUS_SECRET, self.s2[i], self.minus_s2_slot(i)) for i in range(self.k)),
            *((Decode.SECRET, self.s1[j], self.s1_slot(j)) for j in range(self.l)),
            *((Decode.T0, self.t0[i], self.t0_slot(i)) for i in range(self.k)),
        ]

    def transform_key(self, b: Block, polynomials: list[tuple[Decode, Span, Slot]]) -> None:
        for decode, source, slot in polynomials:
            b.load(decode, source, ntt=slot)

    def minus_s2_slot(self, i: int) -> Slot:
        return key(i)

    def t0_slot(self, i: int) -> Slot:
        return key(self.k + i)

    def s1_slot(self, j: int) -> Slot:
        return key(2 * self.k + j)

    # The loop.

    def prepare(self, b: Block) -> None:
        if self.key_first and not self.loaded:
            self.transform_key(b, self.key_polynomials())
        b.receive(self.rnd)
        self.message_representative(b)
        b.shake(self.signing_seed, replace(self.rnd, round3_words=0), self.mu)
        b.squeeze(self.secret_seed)
        self.expand_masks(b, range(self.head_start.masks), ahead=0)
        self.start_ahead(b, ahead=0)

    def attempt(self, b: Block) -> None:
        start = self.head_start
        keys = [] if self.key_first else self.key_polynomials()
        next_masks = range(start.earlier_masks, start.masks)

        if self.late:
            rows = self.commitment_rows(b, self.late, ahead=0)
            first = next(rows)  # The sponge is free for masks only until the first row is hashed.
            if not self.key_first:
                self.expand_masks(b, next_masks, ahead=1)
            finished = [i for i, j in self.early if j == self.l - 1]
            self.hash_rows(b, self.mu, self.w1, chain(finished, [first], rows))
        b.squeeze(self.commitment)

        with b.only_if(Condition.FIRST_ATTEMPT):
            self.transform_key(b, keys[: start.keys_before_challenge])
        self.sample_challenge(b)
        with b.only_if(Condition.FIRST_ATTEMPT):
            self.transform_key(b, keys[start.keys_before_challenge :])
        with b.only_if(Condition.NOT_REJECTED):
            self.respond(b)

        if self.key_first:
            self.expand_masks(b, next_masks, ahead=1)
        self.start_ahead(b, ahead=1)

    def start_ahead(self, b: Block, ahead: int) -> None:
        rows = list(self.commitment_rows(b, self.early, ahead))
        self.expand_masks(b, range(self.head_start.earlier_masks), ahead + 1)
        if not self.late:
            self.hash_rows(b, self.mu, self.w1, iter(rows))

    def expand_masks(self, b: Block, columns: range, ahead: int) -> None:
        """Polynomials of Algorithm 34."""
        for j in columns:
            b.shake(self.secret_seed, end=Absorb.KAPPA, nonce=self.l * ahead + j)
            b.load(Decode.SAMPLE_MASK, ntt=vector(of_attempt(j, ahead)))

    def commitment_rows(self, b: Block, entries: list[Entry], ahead: int) -> Iterator[int]:
        """These products of w = A y, yielding each row whose w1 is packed. w stays transformed."""
        for i, j in entries:
            if i == 0 and j >= self.head_start.masks:
                self.expand_masks(b, range(j, j + 1), ahead)
            w, y = accumulator(of_attempt(i, ahead)), vector(of_attempt(j, ahead))
            if j < self.l - 1:
                b.multiply(w, self.matrix(b, i, j), y, add=j > 0)
            else:
                b.store(Encode.HIGH, b.finish(w, self.matrix(b, i, j), y, keep=True), self.w1[i])
                yield i

    def respond(self, b: Block) -> None:
        """The checks, likeliest first, with z and the hints. The accumulators go from w to w - c s2."""
        for i in range(self.k):
            r = b.finish(accumulator(i), self.minus_s2_slot(i), CHALLENGE, keep=True)
            b.store(Encode.CHECK_LOW, r, row=i)

        # z needs an accumulator. If w has them all, the first row of hints frees one.
        rows_before_z = 1 if self.k == NEXT_ATTEMPT else 0
        spare = accumulator(self.k % NEXT_ATTEMPT)
        self.make_hints(b, range(rows_before_z))
        for j in range(self.l):
            b.multiply(spare, ONE, vector(j), add=False)
            b.store(Encode.Z, b.finish(spare, self.s1_slot(j), CHALLENGE), self.z[j])
        self.make_hints(b, range(rows_before_z, self.k))

    def make_hints(self, b: Block, rows: range) -> None:
        for i in rows:
            if self.level.ct0_can_be_too_large:
                ct0 = b.finish(accumulator(i), self.t0_slot(i), CHALLENGE, add=False)
                b.store(Encode.CHECK_CT0, ct0)
            b.store(Encode.MAKE_HINT, b.finish(accumulator(i), self.t0_slot(i), CHALLENGE), row=i)
