"""The contents of qTESLA's three ROMs."""

from decimal import Decimal, localcontext
from itertools import accumulate

from signet.microcode.verilog import rom_module
from signet.schemes.qtesla.sets import SETS, Constants
from signet.spec.ntt_design import Build
from signet.spec.ntt_ring import Ring

CORE = Build(butterflies=4, width=25, max_degree=2048)
THRESHOLD_BITS = 62

#: Set II's ring is Z_q[x, y] / (x^128 + 1, y^6 + y^3 + 1), and y takes these powers of theta.
_THETA = 125596
_EXPONENTS = (1, 2, 4, 5, 7, 8)


def thresholds(parameters: Constants) -> list[int]:
    """Row j is the leading bits of the chance that a sample's size is below j."""
    with localcontext(prec=60):
        spread = 2 * Decimal(parameters.sigma) ** 2
        weights = [(2 if x else 1) * (-x * x / spread).exp() for x in range(512)]
        total = sum(weights)
        below = list(accumulate(weights, initial=Decimal(0)))[: parameters.table_rows]
        return [min(int(2**THRESHOLD_BITS * each / total), 2**THRESHOLD_BITS - 1) for each in below]


def threshold_words() -> list[int]:
    """256 rows for each set. No sample reaches those past the end of its table."""
    unreached = [2**THRESHOLD_BITS] * 256
    return [row for each in SETS for row in (thresholds(each) + unreached)[:256]]


def twiddle_words() -> list[int]:
    """The core's rows, for the largest transform first."""
    entries: list[int] = []
    for each in sorted(SETS, key=lambda each: -each.transform):
        entries += Ring(each.q, each.transform, root=each.root).twiddles(CORE)
    lanes = CORE.butterflies
    return [
        sum(entry << CORE.width * lane for lane, entry in enumerate(entries[first : first + lanes]))
        for first in range(0, len(entries), lanes)
    ]


def mixer_words() -> list[int]:
    """Set II's transform in y, then its inverse: by source block of 8, then target block of 8."""
    q = SETS[1].q
    words = [0] * 128
    for j, exponent in enumerate(_EXPONENTS):
        y = pow(_THETA, exponent, q)
        for b in range(6):
            words[8 * b + j] = pow(y, b, q)
            words[64 + 8 * j + b] = (pow(y, -b, q) - pow(y, -6 - b % 3, q)) * pow(9, -1, q) % q
    return words


def roms() -> dict[str, str]:
    """The text of each ROM's module, by its name."""
    contents = {
        "mixers": ("Set II's transform across its blocks.", CORE.width, mixer_words()),
        "thresholds": ("The Gaussian tables.", THRESHOLD_BITS + 1, threshold_words()),
        "twiddles": ("Each set's twiddles.", CORE.butterflies * CORE.width, twiddle_words()),
    }
    names = (f"signet_qtesla_{name}" for name in contents)
    return {
        name: rom_module(name, *rom) for name, rom in zip(names, contents.values(), strict=True)
    }
