"""Every segment of the ROM, for every value of the engine's Overlap parameter."""

from signet.microcode.levels import LEVELS
from signet.microcode.machine import MACHINES, VERIFIERS
from signet.microcode.mldsa.head_start import HEAD_STARTS
from signet.microcode.mldsa.keys import Keys
from signet.microcode.mldsa.signing import Signing
from signet.microcode.mldsa.verification import Verification
from signet.microcode.program import Program, Segment

#: In the order in which they lie in the ROM.
SEGMENTS = ("verify", "private_key", "verify_loaded", "sign_loaded")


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
