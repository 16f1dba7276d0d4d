"""Builds of the engine: the named ones with their limits, and any other set of parameters."""

import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from signet.spec.algorithms import DILITHIUM, FALCON, ML_DSA, QTESLA, Algorithm
from signet.spec.errors import InputError
from signet.spec.parameters import PARAMETERS

Operation = Literal["keygen", "sign", "verify"]

#: signet_engine's parameters. Which values are legal is for its elaboration to say.
DEFAULT_PARAMETERS: Mapping[str, int] = {each.name: each.default for each in PARAMETERS}

#: The parameter that builds each operation of ML-DSA.
SWITCHES: Mapping[Operation, str] = {"keygen": "KeyGen", "sign": "Sign", "verify": "Verify"}

#: The limit on every preset's longest path through cells.
DELAY_NS = 3.3
#: An Artix-7 period over Yosys's cell delay, from the one open design that has both figures.
PERIOD_PER_DELAY = 1.63

_SYSTEMVERILOG_INT = range(-(2**31), 2**31)


class Cycles(NamedTuple):
    """Cycles of one algorithm's operations; None for one that is not built. Signing is a mean.

    So is qTESLA's key generation.
    """

    keygen: float | None
    sign: float | None
    verify: float | None


#: The best variants of Soni, Basu, Nabeel and Karri (2019), of which `full` may take a tenth.
SONI_CYCLES: Mapping[str, Cycles] = {
    "qTESLA-I": Cycles(604_123, 415_145, 65_450),
    "qTESLA-II": Cycles(17_612_174, 3_696_144, 1_920_929),
    "qTESLA-III": Cycles(3_608_070, 587_461, 152_027),
    "qTESLA-V": Cycles(32_039_615, 2_870_347, 353_516),
}


@dataclass(frozen=True)
class Limits:
    lut: int
    dsp: int
    bram: float
    delay_ns: float
    cycles: Mapping[str, Cycles]
    wipe_cycles: int | None = None
    ff: int | None = None


class Routing(NamedTuple):
    """A preset's routed clock is the median over these seeds of the ECP5's placer."""

    seeds: tuple[int, ...]
    least_mhz: float | None = None


@dataclass(frozen=True)
class Preset:
    name: str
    parameters: Mapping[str, int]  # overrides of signet_engine's defaults
    limits: Limits | None = None  # a custom build has none
    purpose: str = field(default="", compare=False)

    def __getitem__(self, parameter: str) -> int:
        return self.all_parameters[parameter]

    @property
    def all_parameters(self) -> dict[str, int]:
        return {**DEFAULT_PARAMETERS, **self.parameters}

    @property
    def options(self) -> str:
        """Those that choose this build on the command line."""
        preset, *changes = map(shlex.quote, self.name.split("+"))
        return " --param ".join([f"--preset {preset}", *changes])

    @property
    def keccak_cores(self) -> int:
        for_masks = self["Overlap"] == 2 and self["Sign"]
        return 1 + self["MatrixCores"] + for_masks

    @property
    def multipliers(self) -> int:
        return self["NttStages"] * self["Lanes"] // 2 + self["MacMultipliers"]

    @property
    def operations(self) -> tuple[Operation, ...]:
        """Those of ML-DSA."""
        return tuple(operation for operation, switch in SWITCHES.items() if self[switch])

    @property
    def algorithms(self) -> tuple[Algorithm, ...]:
        family = ML_DSA + DILITHIUM if self["Round3"] else ML_DSA
        return (
            (family if self.operations else ())
            + (FALCON if self["Falcon"] else ())
            + (QTESLA if self["QTesla"] else ())
        )

    def operations_of(self, alg: Algorithm) -> tuple[Operation, ...]:
        if alg not in self.algorithms:
            return ()
        if alg in QTESLA:
            return tuple(SWITCHES)
        return ("verify",) if alg in FALCON else self.operations

    def has(self, algorithms: Collection[Algorithm]) -> bool:
        return all(alg in self.algorithms for alg in algorithms)

    @property
    def loads_keys(self) -> bool:
        return bool(self["KeyCache"])

    def with_parameters(self, parameters: Mapping[str, int]) -> "Preset":
        """Return this build with other values, named like `compact+KeyCache=1` if any differs."""
        wanted = dict(parameter(name, value) for name, value in parameters.items())
        changes = {
            name: wanted[name]
            for name in DEFAULT_PARAMETERS
            if name in wanted and wanted[name] != self[name]
        }
        if not changes:
            return self
        suffix = "".join(f"+{name}={value}" for name, value in changes.items())
        return Preset(self.name + suffix, {**self.parameters, **changes})


def parameter(name: str, value: object) -> tuple[str, int]:
    """Check a parameter's name, in any letter case, and that its value is an integer."""
    spellings = {known.casefold(): known for known in DEFAULT_PARAMETERS}
    known = spellings.get(str(name).casefold())
    if known is None:
        raise InputError(f"unknown parameter {name!r}: choose from {', '.join(DEFAULT_PARAMETERS)}")
    if not isinstance(value, int):
        raise InputError(f"{known} must be an integer, not {value!r}")
    if int(value) not in _SYSTEMVERILOG_INT:
        raise InputError(f"{known} must fit in 32 bits, and {value} does not")
    return known, int(value)


_NOT_BUILT = (None, None, None)


def _ml_dsa(
    *,
    keygen: tuple[int | None, ...] = _NOT_BUILT,
    sign: tuple[int | None, ...] = _NOT_BUILT,
    verify: tuple[int, ...],
) -> dict[str, Cycles]:
    """Cycles are for ML-DSA-44, -65 and -87."""
    rows = zip(ML_DSA, map(Cycles, keygen, sign, verify), strict=True)
    return {alg.name: row for alg, row in rows}


def _falcon(*verify: int) -> dict[str, Cycles]:
    return {alg.name: Cycles(None, None, n) for alg, n in zip(FALCON, verify, strict=True)}


def _limits(
    cycles: Mapping[str, Cycles],
    *,
    lut: int,
    ff: int | None,
    dsp: int,
    bram: int,
    wipe: int | None = None,
) -> Limits:
    return Limits(lut, dsp, bram, DELAY_NS, cycles, wipe, ff)


_COMPACT_VERIFY = 4_200, 6_100, 9_950
_COMPACT_CYCLES = _ml_dsa(
    keygen=(3_600, 5_700, 9_100), sign=(28_000, 40_400, 48_400), verify=_COMPACT_VERIFY
)
_FAST_VERIFY, _NANO_VERIFY = (1_320, 1_900, 2_880), (45_000, 70_000, 115_000)
_QTESLA_CYCLES = {
    name: Cycles(*(count and count // 10 for count in published))
    for name, published in SONI_CYCLES.items()
}

_VERIFY_ONLY = {"KeyGen": 0, "Sign": 0, "Round3": 0}
_FALCON_ONLY = {**_VERIFY_ONLY, "Verify": 0, "MatrixCores": 0, "Falcon": 1}

COMPACT = Preset(
    "compact",
    {},
    _limits(_COMPACT_CYCLES, lut=15_500, ff=13_800, dsp=12, bram=20),
    "General use",
)
FAST = Preset(
    "fast",
    {
        "Lanes": 8,
        "NttStages": 8,
        "MacMultipliers": 8,
        "MatrixCores": 4,
        "MaxDsps": 64,
        "Overlap": 2,
    },
    _limits(
        _ml_dsa(keygen=(1_300, 2_000, 2_650), sign=(6_400, 10_150, 12_700), verify=_FAST_VERIFY),
        lut=48_600,
        ff=45_000,
        dsp=64,
        bram=50,
        wipe=320,
    ),
    "Signing servers",
)
TINY = Preset(
    "tiny",
    {"NttStages": 2, "MatrixCores": 0, "MaxDsps": 4, "Overlap": 0, "Round3": 0},
    _limits(
        _ml_dsa(
            keygen=(5_800, 9_250, 13_600),
            sign=(51_500, 75_400, 88_400),
            verify=(8_850, 11_900, 15_800),
        ),
        lut=11_500,
        ff=10_500,
        dsp=4,
        bram=14,
    ),
    "Small signers",
)
VERIFY_FAST = Preset(
    "verify-fast",
    {**FAST.parameters, **_VERIFY_ONLY},
    _limits(_ml_dsa(verify=_FAST_VERIFY), lut=42_000, ff=39_000, dsp=64, bram=22),
    "Fast clients",
)
VERIFY_TINY = Preset(
    "verify-tiny",
    {**TINY.parameters, **_VERIFY_ONLY, "MacMultipliers": 1},
    _limits(_ml_dsa(verify=(9_700, 13_400, 22_100)), lut=9_400, ff=9_100, dsp=4, bram=6),
    "Secure boot",
)
NANO = Preset(
    "nano",
    {
        **TINY.parameters,
        "NttStages": 1,
        "MacMultipliers": 0,
        "MaxDsps": 2,
        "Folded": 1,
        "Serial": 1,
    },
    _limits(
        _ml_dsa(keygen=_NANO_VERIFY, sign=(220_000, 380_000, 480_000), verify=_NANO_VERIFY),
        lut=6_000,
        ff=5_500,
        dsp=2,
        bram=12,
    ),
    "The smallest signers",
)
VERIFY_NANO = Preset(
    "verify-nano",
    {**NANO.parameters, **_VERIFY_ONLY},
    _limits(_ml_dsa(verify=_NANO_VERIFY), lut=4_800, ff=4_500, dsp=2, bram=5),
    "Boot ROMs",
)
MASKED = Preset(
    "masked",
    {"Round3": 0, "Masked": 1},
    _limits(
        _ml_dsa(
            keygen=(12_000, 20_000, 28_000), sign=(48_000, 65_000, 72_000), verify=_COMPACT_VERIFY
        ),
        lut=38_000,
        ff=None,
        dsp=24,
        bram=44,
    ),
    "Roots of trust",
)
FALCON_FAST = Preset(
    "falcon-fast",
    {**_FALCON_ONLY, "Lanes": 8, "NttStages": 2, "MacMultipliers": 8, "MaxDsps": 16, "InPlace": 1},
    _limits(_falcon(1_220, 2_300), lut=11_400, ff=12_200, dsp=16, bram=10),
    "Fast Falcon clients",
)
FALCON_TINY = Preset(
    "falcon-tiny",
    {**_FALCON_ONLY, "NttStages": 2, "MacMultipliers": 1, "MaxDsps": 2, "Overlap": 0},
    _limits(_falcon(4_900, 11_050), lut=7_700, ff=7_700, dsp=2, bram=3),
    "Small Falcon clients",
)
FULL = Preset(
    "full",
    {"Lanes": 4, "MacMultipliers": 4, "MaxDsps": 16, "Falcon": 1, "QTesla": 1},
    _limits(
        _COMPACT_CYCLES | _falcon(1_700, 3_300) | _QTESLA_CYCLES,
        lut=30_000,
        ff=26_200,
        dsp=48,
        bram=56,
    ),
    "Every scheme",
)

#: With these, the matrix sets the pace of `verify-tiny`, so a loaded key spares most of its cycles.
FOR_LOADED_KEYS = {
    "Lanes": 4,
    "NttStages": 4,
    "MacMultipliers": 4,
    "MaxDsps": 24,
    "Overlap": 1,
    "KeyCache": 1,
    "InPlace": 1,
}

ML_DSA_PRESETS = (COMPACT, FAST, TINY, NANO, MASKED, VERIFY_FAST, VERIFY_TINY, VERIFY_NANO)
FALCON_PRESETS = (FALCON_FAST, FALCON_TINY)
PRESETS = (*ML_DSA_PRESETS, *FALCON_PRESETS, FULL)
DEFAULT = COMPACT

#: The presets that are routed, by name.
ROUTING: Mapping[str, Routing] = {
    COMPACT.name: Routing((1, 2, 3), least_mhz=90),
    TINY.name: Routing((1,), least_mhz=85),
    VERIFY_TINY.name: Routing((1, 2, 3), least_mhz=90),
    NANO.name: Routing((1,), least_mhz=85),
    VERIFY_NANO.name: Routing((1,), least_mhz=85),
    FALCON_FAST.name: Routing((1,)),
    FALCON_TINY.name: Routing((1,), least_mhz=85),
    FULL.name: Routing((1,)),
}
BARE_ROUND_SEEDS = (1, 2, 3)


def estimated_mhz(delay_ns: float) -> float:
    return 1000 / (PERIOD_PER_DELAY * delay_ns)


def default_for(algorithms: Collection[Algorithm]) -> Preset:
    """Return the default preset, or else the smallest that has all of these algorithms.

    For ML-DSA and Falcon together, it is the default with Falcon switched on.
    """
    candidates = (DEFAULT, FALCON_TINY, DEFAULT.with_parameters({"Falcon": 1}), FULL)
    return next(build for build in candidates if build.has(algorithms))


def lookup(name: str | Preset | None) -> Preset:
    """Return the preset with this name, in any letter case, or the default for None."""
    if name is None:
        return DEFAULT
    if isinstance(name, Preset):
        return name
    for preset in PRESETS:
        if preset.name == str(name).casefold():
            return preset
    known = ", ".join(preset.name for preset in PRESETS)
    raise InputError(f"unknown preset {name!r}: choose from {known}")
