"""The steps of ML-DSA's own units."""

from collections.abc import Hashable

from signet.microcode import isa
from signet.microcode.block import Block, Slot, Span
from signet.microcode.isa import Absorb, Factor, Transfer, Transform
from signet.schemes.mldsa.isa import RHO_ADDR, Decode, Encode, Load, Matrix, Store

NOWHERE = Span(0, 0)
#: Where the matrix unit finds its seed, if it has no sponge of its own.
RHO = Span(RHO_ADDR, 4)
#: A second copy of the challenge, which can be read beside a vector.
CHALLENGE_COPY = Slot("challenge", 0)


def small(index: int) -> Slot:
    return Slot("small", index)


class MlDsaBlock(Block):
    _at_hand = 0  # entries of the matrix that the block before has sampled

    def receive_hints(self, words: int) -> None:
        self._move(Transfer.INPUT_TO_UNIT, Span(0, words), False, writes=["input", "hints"])

    def send_hints(self, span: Span) -> None:
        self._move(Transfer.OUTPUT_TAIL, span, True, reads=span.cells(), writes=["output"])

    def seed_matrix(self, rho: Span) -> None:
        self._move(Transfer.TO_UNIT, rho, False, reads=rho.cells(), writes=["rho"])

    def shake_for_mask(self, seed: Span, nonce: int) -> None:
        if self.machine.mask_core:
            self.add(isa.MaskHash(Absorb.WORDS, seed.addr, seed.words), seed.cells(), ["mask hash"])
            self.add(
                isa.MaskHash(Absorb.RETRY_NONCE, value=nonce), writes=["mask hash", "mask sponge"]
            )
        else:
            self.shake(seed, end=Absorb.RETRY_NONCE, nonce=nonce)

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
        payload = Load(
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
        self.add(Matrix(entry.index, row, column), ["rho"], [entry, *sponge])
        return entry

    def pass_on_matrix(self, entries: list[tuple[int, int]]) -> None:
        """Sample the entries that the next block uses first."""
        for index, (row, column) in enumerate(entries):
            self.matrix(row, column, Slot("matrix", index))

    def take_over_matrix(self, entries: int) -> None:
        self._at_hand = entries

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
        self.add(Store(encode, source.index if source else 0, row, target.addr), reads, writes)
