"""The engine's parameters, what follows from them, and which of their values are legal."""

from collections.abc import Mapping
from typing import NamedTuple

SWITCH = (0, 1)


class Shown(NamedTuple):
    """Where the peripheral's registers show a parameter."""

    register: str
    field: str
    low_bit: int
    width: int = 1

    def read(self, registers: Mapping[str, int]) -> int:
        return registers[self.register] >> self.low_bit & (1 << self.width) - 1


class Parameter(NamedTuple):
    name: str
    default: int  # that of the preset `compact`
    values: tuple[int, ...]  # the legal ones, unless RULES alone decide
    meaning: str
    shown: Shown  # A value that is too large for its field shows as all ones.

    @property
    def rule(self) -> str:
        *others, last = map(str, self.values)
        return f"{self.name} must be {', '.join(others)} or {last}"


def _switch(name: str, default: int, meaning: str, field: str, bit: int) -> Parameter:
    return Parameter(name, default, SWITCH, meaning, Shown("CAPABILITY", field, bit))


# fmt: off
PARAMETERS = (
    Parameter("Lanes", 2, (2, 4, 8), "Coefficients that the polynomial units handle in a cycle",
              Shown("BUILD", "LANES", 0, 4)),
    Parameter("NttStages", 4, (1, 2, 4, 8), "Layers of the transform that run side by side",
              Shown("BUILD", "NTT_STAGES", 4, 4)),
    Parameter("MacMultipliers", 2, (), "Products in a cycle; with 0, a butterfly makes them",
              Shown("BUILD", "MAC_MULTIPLIERS", 8, 4)),
    Parameter("MatrixCores", 1, (0, 1, 2, 4, 8), "Keccak cores that only sample the matrix",
              Shown("BUILD", "MATRIX_CORES", 12, 4)),
    Parameter("MaxDsps", 80, (), "DSP blocks that the multipliers may take in place of LUTs",
              Shown("LIMITS", "MAX_DSPS", 0, 16)),
    Parameter("Overlap", 1, (0, 1, 2), "How far the units run ahead of each other, on more memory",
              Shown("BUILD", "OVERLAP", 16, 4)),
    _switch("KeyGen", 1, "ML-DSA key generation", "KEYGEN", 0),
    _switch("Sign", 1, "ML-DSA signing", "SIGN", 1),
    _switch("Verify", 1, "ML-DSA verification", "VERIFY", 2),
    _switch("Round3", 1, "Round-3.1 Dilithium beside ML-DSA", "ROUND3", 3),
    _switch("Falcon", 0, "Falcon verification", "FALCON", 5),
    _switch("Kernels", 0, "Hashes and polynomial arithmetic as commands", "KERNELS", 6),
    _switch("KeyCache", 0, "Keys that stay loaded", "KEY_CACHE", 4),
    Parameter("MaxAttempts", 821, (), "Signing attempts before the engine gives up",
              Shown("LIMITS", "MAX_ATTEMPTS", 16, 16)),
    _switch("QTesla", 0, "qTESLA, for research and comparison only", "QTESLA", 7),
    Parameter("InPlace", 0, SWITCH, "The hash unit's sponge has no registers for blocks",
              Shown("BUILD", "IN_PLACE", 20)),
    Parameter("Folded", 0, SWITCH, "The hash unit's Keccak computes an eighth of a round at a time",
              Shown("BUILD", "FOLDED", 21)),
    Parameter("Serial", 0, SWITCH, "The polynomial units take turns, on fewer RAMs and no queues",
              Shown("BUILD", "SERIAL", 22)),
    Parameter("LutSlots", 0, (), "Banks of up to so many polynomials are LUTs, not block RAM",
              Shown("BUILD", "LUT_SLOTS", 24, 8)),
    _switch("Hashes", 0, "The hashes as commands, without the other kernels", "HASHES", 8),
    _switch("Masked", 0, "Every secret of ML-DSA is in two shares, against power analysis",
            "MASKED", 9),
)
# fmt: on

#: Further fields of the RTL's `build_t`: the type, the name and the value in SystemVerilog.
DERIVED = (
    ("bit", "PrivateKeys", "KeyGen != 0 || Sign != 0"),
    ("bit", "MlDsa", "PrivateKeys || Verify != 0"),
    ("bit", "MaskCore", "Overlap == 2 && Sign != 0"),
    ("bit", "CustomHashes", "QTesla != 0"),
    ("bit", "SavesBlockRam", "Overlap == 0 || (MlDsa && MatrixCores == 0)"),
    ("bit", "Erases", "Overlap == 2 && PrivateKeys"),
    # The memories that a program does not erase must be no deeper than a brief wipe.
    (
        "bit",
        "WipesBriefly",
        "Erases && MacMultipliers == 8 && NttStages == 8 && MatrixCores >= 4 &&\n"
        "      KeyCache == 0 && Kernels == 0 && Hashes == 0",
    ),
    ("int", "SlotsInLuts", "larger(LutSlots, SavesBlockRam ? 0 : 2)"),
    # See signet.microcode.machine.Schedule.
    (
        "int",
        "Schedule",
        "Masked != 0 ? 6 : Serial != 0 ? 4 : MatrixCores != 0 && Overlap == 0 ? 3 :\n"
        "      MlDsa && MatrixCores == 0 && Overlap == 1 ? 5 : Overlap",
    ),
    ("int", "ResidueBits", "MlDsa ? CoefBits : FalconBits"),
)

#: Conditions in SystemVerilog, each with the error that stops the elaboration if it is false.
RULES = (
    (
        "MacMultipliers == 0 || MacMultipliers == 1 || MacMultipliers == Lanes",
        "MacMultipliers must be 0, 1 or equal to Lanes",
    ),
    (
        "!MlDsa || MaxDsps >= NttStages * Lanes / 2 + MacMultipliers",
        "MaxDsps must be at least NttStages * Lanes / 2 + MacMultipliers",
    ),
    ("MaxDsps >= 0", "MaxDsps must not be negative"),
    ("!MlDsa || MatrixCores != 0 || Overlap < 2", "Overlap must be 0 or 1 when MatrixCores is 0"),
    ("MlDsa || Falcon != 0", "one of KeyGen, Sign, Verify and Falcon must be 1"),
    ("KeyCache == 0 || Sign != 0 || Verify != 0", "KeyCache needs Sign or Verify"),
    ("Kernels == 0 || MlDsa", "Kernels needs KeyGen, Sign or Verify"),
    ("Hashes == 0 || MlDsa", "Hashes needs KeyGen, Sign or Verify"),
    ("QTesla == 0 || Sign != 0", "QTesla needs Sign"),
    ("InPlace == 0 || Folded == 0", "only one of InPlace and Folded may be 1"),
    (
        "Serial == 0 || (Lanes == 2 && NttStages <= 2 && MacMultipliers == 0)",
        "Serial needs Lanes 2, NttStages 1 or 2, and MacMultipliers 0",
    ),
    (
        "Serial == 0 || (MatrixCores == 0 && Overlap == 0 && QTesla == 0)",
        "Serial needs MatrixCores, Overlap and QTesla to be 0",
    ),
    (
        "Masked == 0 || (Sign != 0 && Lanes == 2 && MacMultipliers == 2 &&\n"
        "      Overlap == 1 && MatrixCores != 0)",
        "Masked needs Sign, Lanes 2, MacMultipliers 2, Overlap 1, and a matrix core",
    ),
    (
        "Masked == 0 || Round3 + KeyCache + Falcon + Kernels + QTesla == 0",
        "Masked needs Round3, KeyCache, Falcon, Kernels and QTesla to be 0",
    ),
    ("LutSlots >= 0 && LutSlots <= 64", "LutSlots must be from 0 to 64"),
    # Kappa is encoded in two bytes, and masks are sampled up to two attempts ahead.
    ("MaxAttempts >= 1 && MaxAttempts <= 2 ** 16 / 7 - 2", "MaxAttempts must be from 1 to 9360"),
)
