"""Falcon verification, on transforms of 256 coefficients.

With y = x^parts, a polynomial a is the sum of x^i a_i(y) over its parts, and y^256 = -1. So part r
of s2 * h is the sum of h_i * s2_j over i + j = r, plus y times that over i + j = r + parts: a
matrix times a vector, as in ML-DSA.
"""

from collections.abc import Hashable
from dataclasses import replace

from signet.microcode import isa
from signet.microcode.block import Block, Slot, Span, accumulator, key, plain, vector
from signet.microcode.isa import Absorb, Flow, Transform
from signet.microcode.machine import LEAN_MACHINES, MACHINES
from signet.microcode.program import Program, Section
from signet.schemes.falcon.isa import FalconLoad, Norm, Source
from signet.spec.algorithms import FALCON
from signet.spec.ports import Op

#: By Schedule: tuned for `falcon-tiny`, `falcon-fast` and `fast`.
_MACHINES = (
    LEAN_MACHINES[0],
    replace(
        MACHINES[1],
        lanes=8,
        ntt_stages=2,
        mac_lanes=8,
        passing_slots=2,
        row_slots=4,
        permutation_cycles=41,
    ),
    replace(MACHINES[2], passing_slots=4, row_slots=4),
    LEAN_MACHINES[0],
    replace(LEAN_MACHINES[4], shared_banks=("sum", "result")),
    LEAN_MACHINES[0],
)

#: Where the load unit leaves it.
NONCE = Span(0, 5)
#: The norm reads the plain bank only once the transform unit no longer does.
_PLAIN_PORT = "plain port"


def write(section: Section, schedule: int) -> None:
    for alg in FALCON:
        program = Program(section, _MACHINES[schedule], alg, Block)
        with program.block(Op.VERIFY) as b:
            verify(b, parts=alg.degree // 256)
        program.barrier(Flow.FINISH)
        program.link()


SECTIONS = {"falcon": write}


def verify(b: Block, parts: int) -> None:
    h = load(b, Source.KEY, 0, parts)
    for i in range(parts):
        b.add(isa.Ntt(Transform.TO_KEY, h[i].index, i), [h[i], _PLAIN_PORT], [key(i)])
    s2 = load(b, Source.SIGNATURE, parts, parts)
    for j in reversed(range(parts)):
        b.add(isa.Ntt(Transform.TO_VECTOR, s2[j].index, j), [s2[j], _PLAIN_PORT], [vector(j)])

    b.shake(NONCE, end=Absorb.MESSAGE)
    c = load(b, Source.POINT, 2 * parts % 8, parts)

    for j in range(parts):
        b.add(Norm(first=j == 0, plain=s2[j].index), [s2[j]], [_PLAIN_PORT])
    for r in reversed(range(parts)):
        product = product_part(b, r, parts)
        s1 = Norm(less_result=True, plain=c[r].index, result=product.index)
        b.add(s1, [c[r], product], [_PLAIN_PORT])


def load(b: Block, source: Source, first_slot: int, parts: int) -> list[Slot]:
    slots = [plain(first_slot + i) for i in range(parts)]
    taken: dict[Source, list[Hashable]] = {
        Source.KEY: ["input"],
        Source.SIGNATURE: ["input", *NONCE.cells()],
        Source.POINT: ["sponge"],
    }
    b.add(FalconLoad(source, first_slot), writes=[*slots, *taken[source]])
    return slots


def product_part(b: Block, r: int, parts: int) -> Slot:
    """Part r of s2 * h. The terms that wrap around come first, and are then multiplied by y."""
    total = accumulator(r % b.machine.row_slots)
    for j in range(parts - 1, 0, -1):
        b.multiply(total, key((r - j) % parts), vector(j), add=j < parts - 1)
        if j == r + 1:
            b.rotate(total)
    return b.finish(total, key(r), vector(0))
