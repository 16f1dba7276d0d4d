"""The language of the programs: a block of steps, written as if they ran one after the other.

Each step notes what it reads and writes, from which the scheduler learns what may overlap.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from signet.microcode import isa
from signet.microcode.isa import (
    Absorb,
    Condition,
    Decode,
    Edition,
    Encode,
    Factor,
    Transfer,
    Transform,
)
from signet.microcode.machine import SHAKE256_WORDS, Machine


@dataclass(frozen=True)
class Span:
    """Words of the word memory."""

    addr: int
    words: int
    round3_words: int | None = None  # if Dilithium has fewer

    @property
    def end(self) -> int:
        return self.addr + self.words

    def cells(self) -> list[Hashable]:
        return [Slot("words", addr) for addr in range(self.addr, self.end)]

    def by_edition(self) -> list[tuple[Edition, "Span"]]:
        if self.round3_words in (None, self.words):
            return [(Edition.BOTH, self)]
        shorter = (
            [(Edition.ROUND3, Span(self.addr, self.round3_words))] if self.round3_words else []
        )
        return [*shorter, (Edition.STANDARD, self)]

    def split(self, parts: int) -> list["Span"]:
        words = self.words // parts
        return [Span(self.addr + i * words, words) for i in range(parts)]


NOWHERE = Span(0, 0)


@dataclass(frozen=True)
class Slot:
    """A place for one polynomial, or for one word."""

    bank: str
    index: int


def vector(index: int) -> Slot:
    return Slot("vector", index)


def plain(index: int) -> Slot:
    return Slot("plain", index)


def key(index: int) -> Slot:
    return Slot("key", index)


def accumulator(index: int) -> Slot:
    return Slot("accumulator", index)


def small(index: int) -> Slot:
    return Slot("small", index)


#: A second copy of the challenge, which can be read beside a vector.
CHALLENGE_COPY = Slot("challenge", 0)

#: Steps that a schedule makes no room for.
_RARE = (Condition.EXTERNAL_MU, Condition.SIGNING, Condition.CHECKING)


@dataclass(frozen=True)
class Step:
    payload: isa.Payload
    condition: Condition
    edition: Edition
    reads: frozenset[Hashable]
    writes: frozenset[Hashable]
    odds: float  # of its being run, as far as the schedule should care


class Block:
    """The steps between two barriers.

    Plain, matrix, sum and result slots are handed out in turn, so a program uses such a value
    before it makes as many more as the bank has slots.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.steps: list[Step] = []
        self._condition = Condition.ALWAYS
        self._odds = 1.0
        self.products_in_order = False
        self._edition = Edition.BOTH
        self._at_hand = 0
        self._turns: Counter[str] = Counter()
        self._absorbed = 0

    @contextmanager
    def only_if(self, condition: Condition, odds: float = 1) -> Iterator[None]:
        outer = self._condition, self._odds
        self._condition, self._odds = condition, odds
        yield
        self._condition, self._odds = outer

    @contextmanager
    def only_in(self, edition: Edition) -> Iterator[None]:
        outer, self._edition = self._edition, edition
        yield
        self._edition = outer

    # Words.

    def receive(self, span: Span, *, last: bool = False) -> None:
        self._move(Transfer.INPUT, span, last, writes=["input", *span.cells()])

    def receive_hints(self, words: int) -> None:
        self._move(Transfer.HINTS, Span(0, words), False, writes=["input", "hints"])

    def expect(self, span: Span, *, last: bool = False) -> None:
        """Refuse the command unless the input goes on with these words."""
        self._move(Transfer.COMPARE_INPUT, span, last, reads=span.cells(), writes=["input"])

    def send(self, span: Span, *, last: bool = False) -> None:
        self._move(Transfer.OUTPUT, span, last, reads=span.cells(), writes=["output"])

    def send_hints(self, span: Span) -> None:
        self._move(Transfer.OUTPUT_HINTS, span, True, reads=span.cells(), writes=["output"])

    def seed_matrix(self, rho: Span) -> None:
        self._move(Transfer.RHO, rho, False, reads=rho.cells(), writes=["rho"])

    # SHAKE256.

    def shake(self, *spans: Span, end: Absorb = Absorb.END, nonce: int = 0) -> None:
        """Absorb the spans and then `end`, and have the output ready."""
        self.absorb(*spans)
        taken = ["hash", "sponge", *(["input"] if end is Absorb.MESSAGE else [])]
        self.add(isa.Hash(end, value=nonce), writes=taken)
        self._absorbed = 0

    def shake_for_mask(self, seed: Span, nonce: int) -> None:
        if self.machine.mask_core:
            self.add(isa.MaskHash(Absorb.WORDS, seed.addr, seed.words), seed.cells(), ["mask hash"])
            self.add(isa.MaskHash(Absorb.KAPPA, value=nonce), writes=["mask hash", "mask sponge"])
        else:
            self.shake(seed, end=Absorb.KAPPA, nonce=nonce)

    def absorb(self, *spans: Span) -> None:
        for span in spans:
            # The output of the hash before survives until a whole block of this one is in.
            self._absorbed += span.words
            taken = ["hash", *(["sponge"] if self._absorbed >= SHAKE256_WORDS else [])]
            for edition, part in span.by_edition():
                with self.only_in(edition):
                    self.add(isa.Hash(Absorb.WORDS, part.addr, part.words), part.cells(), taken)

    def squeeze(self, *spans: Span) -> None:
        for span in spans:
            self._move(Transfer.HASH, span, False, writes=["sponge", *span.cells()])

    def expect_hash(self, span: Span) -> None:
        """Refuse the command unless the hash is these words."""
        self._move(Transfer.COMPARE_HASH, span, False, reads=span.cells(), writes=["sponge"])

    # Polynomials.

    def load(
        self,
        decode: Decode,
        source: Span | None = None,
        *,
        ntt: Slot | None = None,
        copy: Slot | None = None,
    ) -> None:
        """Decode `source`, or else a stream. Transform to `ntt`; keep the fields in `copy`."""
        slot = self._next("plain", self.machine.passing_slots) if ntt else None
        payload = isa.Load(
            decode,
            to_plain=bool(slot),
            to_small=bool(copy),
            target=slot.index if slot else 0,
            row=copy.index if copy else 0,
            addr=source.addr if source else 0,
        )
        stream = None if source else "input" if decode is Decode.Z else "sponge"
        if decode is Decode.SAMPLE_MASK and self.machine.mask_core:
            stream = "mask sponge"
        reads = source.cells() if source else []
        self.add(payload, reads, [slot, copy, stream])
        if slot and ntt:
            kind = Transform.TO_KEY if ntt.bank == "key" else Transform.TO_VECTOR
            written = [ntt]
            if decode is Decode.SAMPLE_CHALLENGE:
                kind, written = Transform.TO_CHALLENGE, [ntt, CHALLENGE_COPY]
            self.add(isa.Ntt(kind, slot.index, ntt.index), [slot], written)

    def matrix(self, row: int, column: int, entry: Slot | None = None) -> Slot:
        """An entry of ExpandA."""
        entry = entry or self._next("matrix", self.machine.matrix_slots)
        if self._at_hand:
            self._at_hand -= 1
            return entry
        sponge = ["matrix sponges"] if self.machine.matrix_cores else ["hash", "sponge"]
        if self._absorbed and not self.machine.matrix_cores:
            raise ValueError("the matrix needs the sponge in the middle of a hash")
        self.add(isa.Matrix(entry.index, row, column), ["rho"], [entry, *sponge])
        return entry

    def pass_on_matrix(self, entries: list[tuple[int, int]]) -> None:
        """Sample the entries that the next block uses first."""
        for index, (row, column) in enumerate(entries):
            self.matrix(row, column, Slot("matrix", index))

    def take_over_matrix(self, entries: int) -> None:
        self._at_hand = entries

    def multiply(self, total: Slot, factor: Slot, operand: Slot, *, add: bool) -> None:
        """total = factor * operand, or with `add`, total += factor * operand."""
        self._mac(*_product(total, factor, operand, add, keep=True))

    def finish(
        self, total: Slot, factor: Slot, operand: Slot, *, add: bool = True, keep: bool = False
    ) -> Slot:
        """The inverse NTT of such a sum. `total` is changed only with `keep`."""
        return self._finish(*_product(total, factor, operand, add, keep))

    def total(self, total: Slot, factor: Slot, operand: Slot, *, add: bool) -> Slot:
        """Such a sum as it is, in the sum bank."""
        return self._total(*_product(total, factor, operand, add, keep=False))

    def rotate(self, total: Slot) -> None:
        """total *= x, for Falcon."""
        self._mac(isa.Mac(Factor.ROTATION, accumulator=total.index, keep=1), [total], [total])

    def response(self, mask: Slot, secret: Slot) -> Slot:
        """The inverse NTT of mask + challenge * secret."""
        payload = isa.Mac(Factor.RESPONSE, secret.index, mask.index)
        return self._finish(payload, [mask, secret, CHALLENGE_COPY], [])

    def store(
        self, encode: Encode, source: Slot | None = None, target: Span = NOWHERE, *, row: int = 0
    ) -> None:
        """Check `source`, or pack it into `target`, with `row` of the small bank or the hints."""
        reads: list[Hashable] = [source]
        writes = target.cells()
        if encode in (Encode.SECRET, Encode.T1, Encode.T0, Encode.MAKE_HINT):
            reads.append(small(row))
        if encode in (Encode.USE_HINT, Encode.CHECK_PADDING, Encode.MAKE_HINT, Encode.HINTS):
            writes.append("hints")
        if encode is Encode.CHECK_LOW:
            writes.append(small(row))
        self.add(isa.Store(encode, source.index if source else 0, row, target.addr), reads, writes)

    def _total(self, payload: isa.Mac, reads: list[Slot], writes: list[Slot]) -> Slot:
        finished = self._next("sum", self.machine.passing_slots)
        self._mac(replace(payload, finish=1, sum=finished.index), reads, [*writes, finished])
        return finished

    def _finish(self, payload: isa.Mac, reads: list[Slot], writes: list[Slot]) -> Slot:
        finished = self._total(payload, reads, writes)
        result = self._next("result", self.machine.passing_slots)
        self.add(isa.Ntt(Transform.INVERSE, finished.index, result.index), [finished], [result])
        return result

    def _mac(self, payload: isa.Mac, reads: list[Slot], writes: list[Slot]) -> None:
        self.add(payload, reads, [*writes, "products" if self.products_in_order else None])

    def _move(
        self,
        kind: Transfer,
        span: Span,
        last: bool,
        reads: Iterable[Hashable] = (),
        writes: Iterable[Hashable] = (),
    ) -> None:
        for edition, part in span.by_edition():
            with self.only_in(edition):
                self.add(isa.Move(kind, last, part.addr, part.words), reads, writes)

    def _next(self, bank: str, slots: int) -> Slot:
        self._turns[bank] += 1
        return Slot(bank, (self._turns[bank] - 1) % slots)

    def add(
        self, payload: isa.Payload, reads: Iterable[Hashable] = (), writes: Iterable[Hashable] = ()
    ) -> None:
        read, written = frozenset(reads) - {None}, frozenset(writes) - {None}
        odds = 0 if self._edition is Edition.ROUND3 or self._condition in _RARE else self._odds
        self.steps.append(Step(payload, self._condition, self._edition, read, written, odds))


def _product(
    total: Slot, factor: Slot, operand: Slot, add: bool, keep: bool
) -> tuple[isa.Mac, list[Slot], list[Slot]]:
    """A MAC instruction, and what it reads and writes."""
    payload = isa.Mac(
        Factor[factor.bank.upper()], factor.index, operand.index, total.index, add, keep
    )
    return payload, [factor, operand, *[total] * add], [total] * keep
