"""The gadgets that are probed, at sizes small enough to try every input."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from verification.leakage.tracing import Numbers

#: From a secret and the mask that splits it, the values of the ports that carry its shares.
Sharing = Callable[[Numbers, Numbers], Mapping[str, Numbers]]


@dataclass(frozen=True)
class Gadget:
    """In every cycle it takes a secret below `secrets`, split by a uniform mask below `masks`.

    A port that is not steady, shared or a residue has new random bits in every cycle.
    """

    module: str
    secrets: int
    masks: int
    share: Sharing
    parameters: Mapping[str, int] = field(default_factory=dict)
    steady: Mapping[str, int] = field(default_factory=dict)
    residues: Mapping[str, int] = field(default_factory=dict)  # uniform below these
    opens: Callable[[Numbers], Numbers] = np.zeros_like  # what anyone may know of a secret
    public: tuple[str, ...] = ()  # the outputs that are not two shares
    use: str = ""

    @property
    def name(self) -> str:
        return f"signet_{self.module}{f', {self.use}' if self.use else ''}"


def _boolean(module: str, bits: int, *ports: str, **others: Any) -> Gadget:
    def share(secret: Numbers, mask: Numbers) -> dict[str, Numbers]:
        def field_of(value: Numbers, n: int) -> Numbers:
            return value >> n * bits & (1 << bits) - 1

        return {
            port: field_of(mask, n) << bits | field_of(secret ^ mask, n)
            for n, port in enumerate(ports)
        }

    values = 2 ** (bits * len(ports))
    return Gadget(module, values, values, share, **others)


def _bounded(use: str, largest: int, *, reduces: bool) -> Gadget:
    return _boolean(
        "masked_bounded",
        4,
        "nibble_i",
        steady={"largest_i": largest, "reduces_i": reduces, "opens_i": 1},
        opens=lambda nibble: nibble > largest,
        public=("too_large_o",),
        use=use,
    )


_Q, _BITS, _HIGHS, _HIGH_BITS, _WIDTH = 7, 3, 3, 2, 3


def _round(use: str, factor: int, offset: int, opens: Callable[[Numbers], Numbers]) -> Gadget:
    def share(x: Numbers, mask: Numbers) -> dict[str, Numbers]:
        """What signet_masked_scale does on each side."""
        own, other = factor * ((x - mask) % _Q) + offset, factor * mask
        return {
            "quotient_i": other // _Q << _HIGH_BITS | own // _Q % _HIGHS,
            "remainder_i": other % _Q << _BITS | own % _Q,
        }

    steady = {"clear_i": 0, "highs_i": _HIGHS, "width_i": _WIDTH}
    return Gadget(
        "masked_round",
        _Q,
        _Q,
        share,
        {"Modulus": _Q, "HighBits": _HIGH_BITS},
        steady | {"decomposes_i": factor > 1, "checks_i": factor == 1},
        {"residue_i": _HIGHS},
        opens,
        ("high_o", "outside_o"),
        use,
    )


def _second_share(secret: Numbers, masks: Numbers) -> dict[str, Numbers]:
    """The first share is stored already, and split again."""
    second, stored = masks >> 2, masks & 3
    return {"word_i": second, "shares_i": stored << 2 | secret ^ second ^ stored}


def _opening(use: str, opens: int, known: Callable[[Numbers], Numbers]) -> Gadget:
    others = {"parameters": {"Width": 2}, "steady": {"opens_i": opens}, "public": ("shares_o",)}
    return _boolean("opening", 2, "shares_i", opens=known, use=use, **others)


CHI = _boolean("masked_chi", 5, "rows_i")
ADDER = _boolean("masked_adder", 3, "a_i", "b_i", parameters={"Bits": 3})
DECOMPOSE = _round("high part", _HIGHS, _Q // 2, lambda x: (_HIGHS * x + _Q // 2) // _Q % _HIGHS)
BOUND = _round("bound", 1, 0, lambda x: np.sign(x // _WIDTH))

GADGETS = (
    _boolean("masked_and", 1, "x_i", "y_i", "w_i"),
    CHI,
    ADDER,
    _boolean(
        "masked_bit",
        1,
        "bit_i",
        parameters={"Bits": 6},
        steady={"modulus_i": 44, "weight_i": 43},
        residues={"random_i": 44},
    ),
    _boolean(
        "masked_convert",
        3,
        "field_i",
        parameters={"Bits": 3, "Modulus": 13},
        steady={"offset_i": 4},
        residues={"residue_i": 13},
    ),
    _bounded("sampling with eta = 2", 14, reduces=True),
    _bounded("eta = 4", 8, reduces=False),
    _bounded("a key with eta = 2", 4, reduces=False),
    DECOMPOSE,
    BOUND,
    Gadget("refresh", 4, 16, _second_share, {"Width": 2}, {"adds_i": 0b10}),
    _opening("shut", 0b00, np.zeros_like),
    _opening("share 0", 0b01, np.zeros_like),
    _opening("share 1", 0b10, np.zeros_like),
)
