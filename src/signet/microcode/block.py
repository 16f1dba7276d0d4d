"""The language of the programs: a block of steps, written as if they ran one after the other.

Each step notes what it reads and writes, from which the scheduler learns what may overlap.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from signet.microcode import isa
from signet.microcode.isa import Absorb, Condition, Factor, Transfer, Transform, Unit, Variant
from signet.microcode.machine import Machine


@dataclass(frozen=True)
class Span:
    """Words of the word memory."""

    addr: int
    words: int
    alternate_words: int | None = None  # if the alternate variant has fewer

    @property
    def end(self) -> int:
        return self.addr + self.words

    def cells(self) -> list[Hashable]:
        return [Slot("words", addr) for addr in range(self.addr, self.end)]

    def by_variant(self) -> list[tuple[Variant, "Span"]]:
        if self.alternate_words in (None, self.words):
            return [(Variant.BOTH, self)]
        shorter = (
            [(Variant.ALTERNATE, Span(self.addr, self.alternate_words))]
            if self.alternate_words
            else []
        )
        return [*shorter, (Variant.STANDARD, self)]

    def split(self, parts: int) -> list["Span"]:
        words = self.words // parts
        return [Span(self.addr + i * words, words) for i in range(parts)]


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


@dataclass(frozen=True)
class Step:
    payload: isa.Payload
    condition: Condition
    variant: Variant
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
        self.left_out: Collection[Condition] = ()  # no command that comes here meets these
        self._variant = Variant.BOTH
        self._turns: Counter[str] = Counter()
        self._absorbed = 0
        self._in_shared_slot: set[Slot] = set()

    @contextmanager
    def only_if(self, condition: Condition, odds: float = 1) -> Iterator[None]:
        """With `odds` of 0, the schedule makes no room for these steps."""
        outer = self._condition, self._odds
        self._condition, self._odds = condition, odds
        yield
        self._condition, self._odds = outer

    @contextmanager
    def only_in(self, variant: Variant) -> Iterator[None]:
        """BOTH leaves a choice that is already made."""
        outer = self._variant
        self._variant = outer if variant is Variant.BOTH else variant
        yield
        self._variant = outer

    # Words.

    def receive(self, span: Span, *, last: bool = False) -> None:
        self._move(Transfer.INPUT, span, last, writes=["input", *span.cells()])

    def expect(self, span: Span, *, last: bool = False) -> None:
        """Refuse the command unless the input goes on with these words."""
        self._move(Transfer.COMPARE_INPUT, span, last, reads=span.cells(), writes=["input"])

    def send(self, span: Span, *, last: bool = False) -> None:
        self._move(Transfer.OUTPUT, span, last, reads=span.cells(), writes=["output"])

    def send_and_erase(self, span: Span) -> None:
        """This erases the same addresses of every bank, so no step of the block may use one."""
        self._move(Transfer.OUTPUT_AND_ERASE, span, False, writes=["output", *span.cells()])

    def erase(self, span: Span) -> None:
        self._move(Transfer.ERASE, span, False, writes=span.cells())

    # Hashes.

    def shake(self, *spans: Span, end: Absorb = Absorb.END, nonce: int = 0) -> None:
        """Absorb the spans and then `end`, and have the output ready."""
        self.absorb(*spans)
        taken = ["hash", "sponge", *(["input"] if end is Absorb.MESSAGE else [])]
        self.add(isa.Hash(end, value=nonce), writes=taken)
        self._absorbed = 0

    def absorb(self, *spans: Span) -> None:
        for span in spans:
            self._absorbed += span.words
            taken = ["hash", *(["sponge"] if self._absorbed > self.machine.sponge_backlog else [])]
            for variant, part in span.by_variant():
                with self.only_in(variant):
                    self.add(isa.Hash(Absorb.WORDS, part.addr, part.words), part.cells(), taken)

    def squeeze(self, *spans: Span) -> None:
        for span in spans:
            self._move(Transfer.HASH, span, False, writes=["sponge", *span.cells()])

    def expect_hash(self, span: Span) -> None:
        """Refuse the command unless the hash is these words."""
        self._move(Transfer.COMPARE_HASH, span, False, reads=span.cells(), writes=["sponge"])

    # Polynomials.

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
        """total *= x."""
        self._mac(isa.Mac(Factor.ROTATION, accumulator=total.index, keep=1), [total], [total])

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
        for variant, part in span.by_variant():
            with self.only_in(variant):
                self.add(isa.Move(kind, last, part.addr, part.words), reads, writes)

    def _next(self, bank: str, slots: int) -> Slot:
        self._turns[bank] += 1
        return Slot(bank, (self._turns[bank] - 1) % slots)

    def add(
        self, payload: isa.Payload, reads: Iterable[Hashable] = (), writes: Iterable[Hashable] = ()
    ) -> None:
        if self._condition in self.left_out:
            return
        read, written = frozenset(reads) - {None}, frozenset(writes) - {None}
        if self.machine.serial and payload.unit in (Unit.LOAD, Unit.NTT, Unit.MAC, Unit.STORE):
            self._share_slot(payload.unit, read, written)
            written |= {"polynomial units"}
        odds = 0 if self._variant is Variant.ALTERNATE else self._odds
        self.steps.append(Step(payload, self._condition, self._variant, read, written, odds))

    def _share_slot(
        self, unit: Unit, read: Iterable[Hashable], written: Iterable[Hashable]
    ) -> None:
        def shared(cells: Iterable[Hashable]) -> set[Slot]:
            banks = self.machine.shared_banks
            return {cell for cell in cells if isinstance(cell, Slot) and cell.bank in banks}

        if lost := shared(read) - self._in_shared_slot:
            raise ValueError(f"another polynomial has taken the place of {lost.pop()}")
        if unit is Unit.NTT or shared(written):
            self._in_shared_slot = shared(written)


def _product(
    total: Slot, factor: Slot, operand: Slot, add: bool, keep: bool
) -> tuple[isa.Mac, list[Slot], list[Slot]]:
    """A MAC instruction, and what it reads and writes."""
    payload = isa.Mac(
        Factor[factor.bank.upper()], factor.index, operand.index, total.index, add, keep
    )
    return payload, [factor, operand, *[total] * add], [total] * keep
