"""Every segment of the ROM, for every value of the engine's Overlap parameter."""

from signet.microcode.levels import LEVELS
from signet.microcode.machine import MACHINES, VERIFIERS
from signet.microcode.mldsa.keys import Keys
from signet.microcode.mldsa.signing import HeadStart, Signing
from signet.microcode.mldsa.verification import Verification
from signet.microcode.program import Program, Segment

#: In the order in which they lie in the ROM.
SEGMENTS = ("verify", "private_key", "verify_loaded", "sign_loaded")

#: By Overlap and level: what gave the fewest cycles in `signet bench` on tiny, compact and fast.
HEAD_STARTS = [
    [HeadStart(), HeadStart(), HeadStart()],
    [
        HeadStart(masks=4, products=8, together=3, entries=4, likely_checks=6),
        HeadStart(masks=5, products=8, together=4, entries=4, likely_checks=6),
        HeadStart(masks=7, products=12, entries=4, likely_checks=3, keys_before_challenge=8),
    ],
    [
        HeadStart(
            masks=4,
            earlier_masks=4,
            products=16,
            earlier_products=8,
            finishes_rows=True,
            together=4,
            entries=4,
            keys=12,
            likely_checks=6,
            turns=((8, 6), (8, 0)),
        ),
        HeadStart(
            masks=5,
            earlier_masks=1,
            masks_before_hash=2,
            products=24,
            finishes_rows=True,
            together=6,
            entries=8,
            keys=17,
            likely_checks=6,
            odds=0.7,
        ),
        HeadStart(
            masks=7,
            earlier_masks=1,
            products=32,
            finishes_rows=True,
            together=6,
            entries=8,
            keys=23,
            likely_checks=10,
            odds=0.7,
        ),
    ],
]


def assemble(overlap: int, name: str) -> Segment:
    segment = Segment()
    loaded = name.endswith("_loaded")
    for level, head_start in zip(LEVELS, HEAD_STARTS[overlap], strict=True):
        if name.startswith("verify"):
            program = Program(segment, VERIFIERS[overlap], level)
            Verification(program, loaded=loaded).write()
        else:
            program = Program(segment, MACHINES[overlap], level)
            if not loaded:
                Keys(program).write()
            Signing(program, head_start, loaded=loaded).write()
        program.link()
    return segment
