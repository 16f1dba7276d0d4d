"""The steps of the masked units. A span of the share memories is in `Shares`."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from signet.microcode import isa
from signet.microcode.block import Slot, Span
from signet.microcode.isa import Factor, Transform
from signet.schemes.mldsa.block import NOWHERE, RHO, MlDsaBlock, small
from signet.schemes.mldsa.masked.isa import (
    FLAG,
    ONES_SLOT,
    SAMPLE_ADDR,
    SAMPLE_WORDS,
    Carry,
    MaskedLoad,
    MaskedMove,
    MaskedStore,
    Rounding,
    Secret,
)

#: The checks write it, and whatever is opened must read it first.
_VERDICT = "verdict"
_SPONGE = "masked sponge"


@dataclass(frozen=True)
class Shares(Span):
    def cells(self) -> list[Hashable]:
        return [("shares", addr) for addr in range(self.addr, self.end)]


def sample_buffer(number: int) -> Shares:
    return Shares(SAMPLE_ADDR + number % 2 * SAMPLE_WORDS, SAMPLE_WORDS)


class MaskedBlock(MlDsaBlock):
    _awaited: str | None = None

    def receive_share(self, span: Shares, *, second: bool = False, last: bool = False) -> None:
        kind = Carry.RECEIVE_SECOND if second else Carry.RECEIVE
        self._carry(kind, span, flag=last, writes=["input", *span.cells()])

    def send_share(self, span: Shares, *, second: bool = False) -> None:
        kind = Carry.SEND_SECOND if second else Carry.SEND
        self._carry(kind, span, reads=span.cells(), writes=["output"])

    def send_opened(self, span: Shares) -> None:
        self._carry(Carry.OPEN, span, flag=True, reads=span.cells(), writes=["output"])

    def open_rho(self, span: Shares) -> None:
        self._carry(Carry.OPEN, span, reads=span.cells(), writes=RHO.cells())

    def shake_shares(self, *spans: Span, end: Carry = Carry.END, nonce: int = 0) -> None:
        for span in spans:
            kind = Carry.ABSORB if isinstance(span, Shares) else Carry.ABSORB_PUBLIC
            self._carry(kind, span, reads=span.cells(), writes=[_SPONGE])
        self.add(MaskedMove(end, value=nonce), writes=[_SPONGE])

    def squeeze_shares(self, span: Shares) -> None:
        self._carry(Carry.SQUEEZE, span, writes=[_SPONGE, *span.cells()])

    def next_plain(self) -> Slot:
        return self._next("plain", self.machine.passing_slots)

    def decode(self, format: Secret, source: Shares, slot: Slot) -> None:
        self.add(MaskedLoad(format, slot.index, source.addr), source.cells(), [slot])

    def sample(self, buffer: int, packed: Shares, slot: Slot) -> None:
        load = MaskedLoad(Secret.SAMPLE, slot.index, packed.addr, buffer % 2)
        self.add(load, sample_buffer(buffer).cells(), [slot, *packed.cells()])

    def transform(self, slot: Slot, target: Slot) -> None:
        kind = Transform.TO_KEY if target.bank == "key" else Transform.TO_VECTOR
        self.add(isa.Ntt(kind, slot.index, target.index), [slot], [target])

    def load_shares(self, format: Secret, source: Shares, target: Slot) -> None:
        self.decode(format, source, slot := self.next_plain())
        self.transform(slot, target)

    def finish_sum(self, total: Slot, addend: Slot) -> Slot:
        """The inverse NTT of total + addend."""
        payload = isa.Mac(Factor.MATRIX, ONES_SLOT, addend.index, total.index, add=1)
        return self._finish(payload, [total, addend], [])

    def high_part(self, source: Slot, row: int, target: Span) -> None:
        store = MaskedStore(Rounding.HIGH, source.index, row, target.addr)
        self.add(store, [source], [small(row), *target.cells()])

    def check(self, rounding: Rounding, source: Slot, row: int = 0) -> None:
        self.add(
            MaskedStore(rounding, source.index, row, NOWHERE.addr), [source, small(row)], [_VERDICT]
        )

    def await_verdict(self) -> None:
        """Every product from here on waits for the checks.

        So a rejection is known long before the plain store unit would open that product.
        """
        self._awaited = _VERDICT

    def _mac(self, payload: isa.Mac, reads: list[Slot], writes: list[Slot]) -> None:
        self.add(payload, [*reads, self._awaited], writes)

    def _carry(
        self,
        kind: Carry,
        span: Span,
        *,
        flag: bool = False,
        reads: Iterable[Hashable] = (),
        writes: Iterable[Hashable] = (),
    ) -> None:
        self.add(MaskedMove(kind, span.addr, span.words + flag * FLAG), reads, writes)
