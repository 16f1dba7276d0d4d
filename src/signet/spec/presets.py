"""Builds of the engine: the named ones with their limits, and any other set of parameters."""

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
        return {**DEFAULT_PARAMETERS, **self.parameters}[parameter]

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


def _limits(
    lut: int,
    dsp: int,
    bram: int,
    *,
    keygen: tuple[int | None, ...] = (None, None, None),
    sign: tuple[int | None, ...] = (None, None, None),
    verify: tuple[int, ...],
    wipe: int | None = None,
) -> Limits:
    """Cycles are for ML-DSA-44, -65 and -87."""
    rows = zip(ML_DSA, map(Cycles, keygen, sign, verify), strict=True)
    return Limits(lut, dsp, bram, DELAY_NS, {alg.name: row for alg, row in rows}, wipe)


def _falcon_limits(lut: int, dsp: int, bram: int, *, verify: tuple[int, int]) -> Limits:
    rows = zip(FALCON, verify, strict=True)
    return Limits(lut, dsp, bram, DELAY_NS, {alg.name: Cycles(None, None, n) for alg, n in rows})


def _full_limits(lut: int, dsp: int, bram: int, *, falcon: tuple[int, int]) -> Limits:
    assert COMPACT.limits is not None
    cycles = {**COMPACT.limits.cycles, **_falcon_limits(lut, dsp, bram, verify=falcon).cycles}
    for name, published in SONI_CYCLES.items():
        cycles[name] = Cycles(*(count and count // 10 for count in published))
    return Limits(lut, dsp, bram, DELAY_NS, cycles)


_VERIFY_ONLY = {"KeyGen": 0, "Sign": 0, "Round3": 0}
_FALCON_ONLY = {**_VERIFY_ONLY, "Verify": 0, "MatrixCores": 0, "Falcon": 1}

COMPACT = Preset(
    "compact",
    {},
    _limits(
        lut=18_000,
        dsp=12,
        bram=24,
        keygen=(4_200, 6_400, 10_600),
        sign=(28_000, 44_000, 49_000),
        verify=(5_500, 8_200, 12_400),
    ),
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
        lut=56_000,
        dsp=64,
        bram=64,
        keygen=(1_300, 2_050, 2_800),
        sign=(6_400, 10_700, 13_800),
        verify=(1_330, 2_350, 3_070),
        wipe=320,
    ),
    "Signing servers",
)
TINY = Preset(
    "tiny",
    {"NttStages": 2, "MatrixCores": 0, "MaxDsps": 4, "Overlap": 0, "Round3": 0},
    _limits(
        lut=13_500,
        dsp=4,
        bram=16,
        keygen=(9_000, 14_000, 21_000),
        sign=(60_000, 100_000, 113_000),
        verify=(11_300, 16_800, 24_000),
    ),
    "Small signers",
)
VERIFY_FAST = Preset(
    "verify-fast",
    {**FAST.parameters, **_VERIFY_ONLY},
    _limits(lut=48_000, dsp=64, bram=32, verify=(1_330, 2_350, 3_070)),
    "Fast clients",
)
VERIFY_TINY = Preset(
    "verify-tiny",
    {**TINY.parameters, **_VERIFY_ONLY, "MacMultipliers": 1},
    _limits(lut=9_500, dsp=4, bram=6, verify=(11_300, 16_800, 24_000)),
    "Secure boot",
)
FALCON_FAST = Preset(
    "falcon-fast",
    {**_FALCON_ONLY, "Lanes": 8, "NttStages": 2, "MacMultipliers": 8, "MaxDsps": 16},
    _falcon_limits(lut=13_500, dsp=16, bram=12, verify=(1_220, 2_360)),
    "Fast Falcon clients",
)
FALCON_TINY = Preset(
    "falcon-tiny",
    {**_FALCON_ONLY, "NttStages": 2, "MacMultipliers": 1, "MaxDsps": 2, "Overlap": 0},
    _falcon_limits(lut=8_200, dsp=2, bram=3, verify=(5_400, 11_500)),
    "Small Falcon clients",
)
FULL = Preset(
    "full",
    {"Lanes": 4, "MacMultipliers": 4, "MaxDsps": 16, "Falcon": 1, "QTesla": 1},
    _full_limits(lut=34_000, dsp=48, bram=64, falcon=(2_450, 4_720)),
    "Every scheme",
)

ML_DSA_PRESETS = (COMPACT, FAST, TINY, VERIFY_FAST, VERIFY_TINY)
FALCON_PRESETS = (FALCON_FAST, FALCON_TINY)
PRESETS = (*ML_DSA_PRESETS, *FALCON_PRESETS, FULL)
DEFAULT = COMPACT

#: The presets that are routed, by name.
ROUTING: Mapping[str, Routing] = {
    COMPACT.name: Routing((1, 2, 3), least_mhz=90),
    TINY.name: Routing((1,), least_mhz=85),
    VERIFY_TINY.name: Routing((1, 2, 3), least_mhz=90),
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
