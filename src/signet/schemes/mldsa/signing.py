"""Algorithm 7, pipelined: while one attempt is checked, work on the next ones has begun.

`ahead` says which attempt a step belongs to, counted from the one that the block checks. Its vector
and accumulator slots lie that much further round their rings.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from signet.microcode.block import Slot, Span, accumulator, key, vector
from signet.microcode.isa import BRIEF_WIPE_WORDS, RING_SLOTS, Condition, Flow
from signet.microcode.program import Program
from signet.microcode.words import Region, joined
from signet.schemes.mldsa.block import MlDsaBlock
from signet.schemes.mldsa.common import Entry, stored_entry
from signet.schemes.mldsa.isa import Decode, Encode
from signet.schemes.mldsa.keys import PrivateKeyOperation
from signet.schemes.mldsa.lookahead import Lookahead
from signet.spec.ports import Op


def run(steps: Iterator[object]) -> None:
    """Write all that is left of a piece of program."""
    deque(steps, maxlen=0)


class Signing(PrivateKeyOperation):
    def __init__(
        self, program: Program[MlDsaBlock], lookahead: Lookahead, *, loaded: bool = False
    ) -> None:
        super().__init__(program, loaded=loaded)
        self.lookahead = lookahead
        # Few attempts get as far as t0. So the rows of it that the key bank has no room for stay
        # packed, and pass through its last slot.
        room = self.k if loaded else self.machine.key_slots - self.k - self.l
        self.kept_rows = self.k if room >= self.k else room - 1
        self.later_keys = [] if loaded else self.key_polynomials()[lookahead.keys :]

        self.erases = self.machine.erases and not loaded
        if self.erases and (self.later_keys or not lookahead.finishes_rows):
            raise ValueError("z takes the words of the key, and w1 must lie apart from z")
        # Sending z erases the banks too, so it begins where a brief wipe ends.
        z_words = Region(BRIEF_WIPE_WORDS, self.free.end) if self.erases else self.over_the_rest
        # Where w1 has to share words with z, a lookahead finishes no row.
        shared_words = z_words.overlay()
        self.z = z_words.polynomials(self.l, self.level.mask_bits)
        own_words = z_words if self.later_keys else self.over_t0
        w1_words = own_words if lookahead.finishes_rows else shared_words
        self.w1 = w1_words.polynomials(self.k, self.level.high_bits)
        self.hints = Span(self.rnd.addr, self.hint_words)  # once the seeds have served

        entries = self.entries(lookahead.together)
        self.earlier, self.early, self.late = lookahead.split(entries, self.l)
        self.early_rows = [i for i, j in self.early if j == self.l - 1]
        in_turn = self.late + self.early + self.earlier
        self.passed_on = [] if loaded else in_turn[: lookahead.entries]
        if lookahead.masks and self.ring_step == 4:
            self.challenge = vector(RING_SLOTS - 1)  # slot 7 is the next attempt's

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
            if self.erases:
                b.send_and_erase(joined(self.z))
            else:
                b.send(joined(self.z))
            b.send_hints(self.hints)
        program.barrier(Flow.FINISH_ERASED if self.erases else Flow.FINISH)

    # The key.

    def receive_key(self, b: MlDsaBlock, *, last: bool) -> None:
        self.receive_up_to_t0(b)
        for i, row in enumerate(self.t0):
            b.receive(row, last=last and i == self.k - 1)

    def key_polynomials(self) -> list[tuple[Decode, Span, Slot]]:
        """In the order in which an attempt needs them."""
        return [
            *((Decode.MINUS_SECRET, self.s2[i], self.minus_s2_slot(i)) for i in range(self.k)),
            *((Decode.SECRET, self.s1[j], self.s1_slot(j)) for j in range(self.l)),
            *((Decode.T0, self.t0[i], self.t0_slot(i)) for i in range(self.kept_rows)),
        ]

    def transform_key(self, b: MlDsaBlock, polynomials: list[tuple[Decode, Span, Slot]]) -> None:
        for decode, source, slot in polynomials:
            b.load(decode, source, ntt=slot)

    def minus_s2_slot(self, i: int) -> Slot:
        return key(i)

    def s1_slot(self, j: int) -> Slot:
        return key(self.k + j)

    def t0_slot(self, i: int) -> Slot:
        return key(self.k + self.l + min(i, self.kept_rows))

    # The loop.

    def prepare(self, b: MlDsaBlock) -> None:
        if not self.loaded:
            self.transform_key(b, self.key_polynomials()[: self.lookahead.keys])
        b.receive(self.rnd)
        self.message_representative(b)
        b.shake(self.signing_seed, replace(self.rnd, alternate_words=0), self.mu)
        b.squeeze(self.secret_seed)
        if self.erases and self.s2[-1].end > self.z[-1].end:
            b.erase(Span(self.z[-1].end, self.s2[-1].end - self.z[-1].end))
        self.expand_masks(b, range(self.lookahead.masks), ahead=0)
        run(self.products(b, self.earlier, ahead=0))
        run(self.start_ahead(b, ahead=0))

    def attempt(self, b: MlDsaBlock) -> None:
        start = self.lookahead
        keys = self.later_keys
        next_masks = range(start.earlier_masks, start.masks)
        b.take_over_matrix(len(self.passed_on))

        if self.late:
            rows = (i for i in self.products(b, self.late, ahead=0) if i is not None)
            first = next(rows)  # The sponge is free for masks only until the first row is hashed.
            self.expand_masks(b, next_masks[: start.masks_before_hash], ahead=1)
            next_masks = next_masks[start.masks_before_hash :]
            self.hash_rows(b, self.mu, self.w1, chain(self.early_rows, [first], rows))
        b.squeeze(self.commitment)

        with b.only_if(Condition.FIRST_ATTEMPT):
            self.transform_key(b, keys[: start.keys_before_challenge])
        self.sample_challenge(b)
        with b.only_if(Condition.FIRST_ATTEMPT):
            self.transform_key(b, keys[start.keys_before_challenge :])
        self.expand_masks(b, next_masks, ahead=1)

        checks, ahead = self.checks(b), self.start_ahead(b, ahead=1)
        b.products_in_order = bool(start.turns)
        for products, polynomials in start.turns:
            run(islice(ahead, products))
            run(islice(checks, polynomials))
        run(checks)
        run(ahead)

    def checks(self, b: MlDsaBlock) -> Iterator[None]:
        """`respond`, skipped from the first failure on. Other steps may come between its yields."""
        response = self.respond(b)
        for done in range(2 * self.k + self.l):
            with b.only_if(Condition.NOT_REJECTED, self.lookahead.odds_of_check(done)):
                next(response)
            yield

    def start_ahead(self, b: MlDsaBlock, ahead: int) -> Iterator[int | None]:
        """The lookahead, yielding after each product."""
        yield from self.products(b, self.early, ahead)
        self.expand_masks(b, range(self.lookahead.earlier_masks), ahead + 1)
        yield from self.products(b, self.earlier, ahead + 1)
        b.pass_on_matrix(self.passed_on)
        if not self.late:
            self.hash_rows(b, self.mu, self.w1, iter(self.early_rows))

    def matrix(self, b: MlDsaBlock, i: int, j: int) -> Slot:
        if self.loaded or not self.machine.keeps_matrix:
            return super().matrix(b, i, j)
        with b.only_if(Condition.FIRST_ATTEMPT, odds=0.5):
            return b.matrix(i, j, stored_entry(i, j))

    def in_ring(self, index: int, ahead: int) -> int:
        return (index + self.ring_step * ahead) % RING_SLOTS

    def expand_masks(self, b: MlDsaBlock, columns: range, ahead: int) -> None:
        """Polynomials of Algorithm 34."""
        for j in columns:
            b.shake_for_mask(self.secret_seed, nonce=self.l * ahead + j)
            b.load(Decode.SAMPLE_MASK, ntt=vector(self.in_ring(j, ahead)))

    def products(self, b: MlDsaBlock, entries: list[Entry], ahead: int) -> Iterator[int | None]:
        """These products of w = A y. Yields after each: the row, if its w1 is now packed."""
        for i, j in entries:
            if i == 0 and j >= self.lookahead.masks:
                self.expand_masks(b, range(j, j + 1), ahead)
            w, y = accumulator(self.in_ring(i, ahead)), vector(self.in_ring(j, ahead))
            if j < self.l - 1:
                b.multiply(w, self.matrix(b, i, j), y, add=j > 0)
                yield None
            else:
                b.store(Encode.HIGH, b.finish(w, self.matrix(b, i, j), y, keep=True), self.w1[i])
                yield i

    def respond(self, b: MlDsaBlock) -> Iterator[None]:
        """The checks, likeliest first, with z and the hints. Yields after each polynomial."""
        for i in range(self.k):  # The accumulators go from w to w - c s2.
            r = b.finish(accumulator(i), self.minus_s2_slot(i), self.challenge, keep=True)
            b.store(Encode.CHECK_LOW, r, row=i)
            yield
        for j in range(self.l):
            b.store(Encode.Z, b.response(vector(j), self.s1_slot(j)), self.z[j])
            yield
        for i in range(self.k):
            if i >= self.kept_rows:
                b.load(Decode.T0, self.t0[i], ntt=self.t0_slot(i))
            self.make_hints(b, i, self.t0_slot(i))
            yield
