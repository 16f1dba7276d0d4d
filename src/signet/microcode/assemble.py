"""Every segment of the ROM, for every value of the engine's Overlap parameter."""

from signet.microcode import falcon, kernels
from signet.microcode.levels import DEGREES, LEVELS, QTESLA_SETS
from signet.microcode.machine import FALCON_VERIFIERS, MACHINES, QTESLA_MACHINES, VERIFIERS
from signet.microcode.mldsa.head_start import HEAD_STARTS
from signet.microcode.mldsa.keys import Keys
from signet.microcode.mldsa.signing import Signing
from signet.microcode.mldsa.verification import Verification
from signet.microcode.program import Program, Segment
from signet.microcode.qtesla.operations import Operations

#: In the order in which they lie in the ROM.
SEGMENTS = ("verify", "private_key", "verify_loaded", "sign_loaded", "falcon", "kernels", "qtesla")


def assemble(overlap: int, name: str) -> Segment:
    segment = Segment()
    if name == "falcon":
        for degree in DEGREES:
            falcon.write(segment, FALCON_VERIFIERS[overlap], degree)
    elif name == "kernels":
        kernels.write(segment, VERIFIERS[overlap])
    elif name == "qtesla":
        for parameters in QTESLA_SETS:
            Operations(segment, QTESLA_MACHINES[overlap], parameters).write()
    else:
        _write_ml_dsa(segment, overlap, name)
    return segment


def _write_ml_dsa(segment: Segment, overlap: int, name: str) -> None:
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
