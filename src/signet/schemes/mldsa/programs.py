"""ML-DSA's sections of the ROM."""

from functools import partial

from signet.microcode.machine import LEAN_MACHINES, MACHINES
from signet.microcode.program import Program, Section
from signet.schemes.mldsa.block import MlDsaBlock
from signet.schemes.mldsa.keys import Keys
from signet.schemes.mldsa.lookahead import LOOKAHEADS
from signet.schemes.mldsa.masked import programs as masked
from signet.schemes.mldsa.signing import Signing
from signet.schemes.mldsa.verification import Verification
from signet.spec.algorithms import ML_DSA


def _verifying(section: Section, schedule: int, *, loaded: bool) -> None:
    for level in ML_DSA:
        program = Program(section, LEAN_MACHINES[schedule], level, MlDsaBlock)
        Verification(program, loaded=loaded).write()
        program.link()


def _signing(section: Section, schedule: int, *, loaded: bool) -> None:
    for level, lookahead in zip(ML_DSA, LOOKAHEADS[schedule], strict=True):
        program = Program(section, MACHINES[schedule], level, MlDsaBlock)
        if not loaded:
            Keys(program).write()
        Signing(program, lookahead, loaded=loaded).write()
        program.link()


SECTIONS = {
    "verify": partial(_verifying, loaded=False),
    "private_key": partial(_signing, loaded=False),
    "verify_loaded": partial(_verifying, loaded=True),
    "sign_loaded": partial(_signing, loaded=True),
}
MASKED = {"private_key": masked.write}
