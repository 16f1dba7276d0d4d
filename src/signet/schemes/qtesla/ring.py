"""qTESLA's polynomial arithmetic, as steps of the store unit and the transform core.

Set II transforms in two directions: across its six blocks, as a sum of six pointwise products, and
then along each block. That takes both of the core's polynomials.
"""

from collections.abc import Hashable
from dataclasses import dataclass

from signet.microcode.block import Block, Slot, Span
from signet.schemes.qtesla import isa
from signet.schemes.qtesla.isa import Extent, Origin, Sink, Term, Use
from signet.schemes.qtesla.sets import Constants
from signet.spec.ntt_design import Op

BLOCK = 128
_CORE, _BANK_PORT = "core", "bank port"


@dataclass(frozen=True)
class Polynomial:
    """Blocks of the bank."""

    first: int
    blocks: int

    def cells(self) -> list[Hashable]:
        return [Slot("blocks", self.first + n) for n in range(self.blocks)]

    def block(self, n: int) -> "Polynomial":
        return Polynomial(self.first + n, 1)


_NONE = Polynomial(0, 0)


class Arithmetic:
    def __init__(self, parameters: Constants) -> None:
        self.set = parameters.alg
        self._mixed = parameters.transform != self.set.degree
        self._taken = 0
        self._scratch = [self.polynomial() for _ in range(2 * self._mixed)]

    def polynomial(self) -> Polynomial:
        self._taken += self.set.degree // BLOCK
        return Polynomial(self._taken - self.set.degree // BLOCK, self.set.degree // BLOCK)

    def load(self, b: Block, origin: Origin, target: Polynomial, seed: Span | None = None) -> None:
        """From the input, or sampled from `seed`."""
        stream = ["hash", "sponge"] if seed else ["input"]
        payload = isa.QteslaLoad(origin, target.first, seed.addr if seed else 0)
        b.add(payload, seed.cells() if seed else [], [*target.cells(), _BANK_PORT, *stream])

    def rows(
        self,
        b: Block,
        term: Term,
        source: Polynomial = _NONE,
        to: Polynomial | Sink = Sink.NONE,
        purpose: Use = Use.NONE,
        extent: Extent = Extent.WHOLE,
    ) -> Span:
        """Return the words that it packs, if any."""
        sink, target = (Sink.BANK, to) if isinstance(to, Polynomial) else (to, _NONE)
        bits = {
            Use.HIGH: 8,
            Use.PACK_T: self.set.modulus_bits,
            Use.PACK_Z: self.set.response_bits,
            Use.PACK_SECRET: self.set.secret_bits,
        }
        packed = Span(isa.PACKED_ADDR, self.set.degree * bits.get(purpose, 0) // 64)
        on_core = sink in (Sink.A, Sink.B) or term in (Term.CORE, Term.SUM, Term.DIFFERENCE)
        ports = [_CORE if on_core else None, _BANK_PORT if sink is Sink.BANK else None]
        payload = isa.QteslaRows(term, sink, purpose, extent, source.first, target.first)
        b.add(payload, source.cells(), [*target.cells(), *packed.cells(), *ports])
        return packed

    def load_twiddles(self, b: Block) -> None:
        self.rows(b, Term.TWIDDLES, to=Sink.A, extent=Extent.BLOCK if self._mixed else Extent.WHOLE)

    def forward(self, b: Block, source: Polynomial, into: Sink, home: Polynomial) -> None:
        """Leave the transform in the core, from where `keep` takes it home."""
        if self._mixed:
            self._across(b, Term.MIXER, source, self._scratch[0])
            self._along(b, Op.FORWARD, self._scratch[0], home)
            self.rows(b, Term.BANK, home, into)
        else:
            self.rows(b, Term.BANK, source, into)
            self._run(b, Op.FORWARD, self.set.degree, on_b=into is Sink.B)

    def keep(self, b: Block, home: Polynomial) -> None:
        if not self._mixed:
            self.rows(b, Term.CORE, to=home)

    def restore(self, b: Block, home: Polynomial, into: Sink) -> None:
        """Have a transform in the core again, after one of the core's other polynomial."""
        if self._mixed:
            self.rows(b, Term.BANK, home, into)

    def multiply(self, b: Block) -> None:
        """A times B, in A."""
        self._run(b, Op.POINTWISE, self.set.degree)

    def inverse(self, b: Block) -> None:
        """Of A, in A."""
        if self._mixed:
            transformed, result = self._scratch
            self.rows(b, Term.CORE, to=transformed)
            self._along(b, Op.INVERSE, transformed, transformed)
            self._across(b, Term.UNMIXER, transformed, result)
            self.rows(b, Term.BANK, result, Sink.A)
        else:
            self._run(b, Op.INVERSE, self.set.degree)

    def _across(self, b: Block, factors: Term, source: Polynomial, target: Polynomial) -> None:
        for n in range(source.blocks):
            self.rows(b, Term.BANK, source.block(n), Sink.A, extent=Extent.REPEAT)
            self.rows(b, factors, Polynomial(n, 0), Sink.B)
            self.multiply(b)
            self.rows(b, Term.SUM if n else Term.CORE, target, target)

    def _along(self, b: Block, op: Op, source: Polynomial, target: Polynomial) -> None:
        for n in range(source.blocks):
            self.rows(b, Term.BANK, source.block(n), Sink.A, extent=Extent.BLOCK)
            self._run(b, op, BLOCK)
            self.rows(b, Term.CORE, to=target.block(n), extent=Extent.BLOCK)

    def _run(self, b: Block, op: Op, degree: int, *, on_b: bool = False) -> None:
        b.add(isa.QteslaRun(op, on_b, (degree - 1).bit_length()), writes=[_CORE])
