"""Named builds of the engine, and the limits that each must keep to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from signet.errors import InputError


class Cycles(NamedTuple):
    """Cycles of one algorithm's three operations; signing is a mean."""

    keygen: float
    sign: float
    verify: float


@dataclass(frozen=True)
class Limits:
    lut: int
    dsp: int
    bram: float
    delay_ns: float
    cycles: Mapping[str, Cycles]


@dataclass(frozen=True)
class Preset:
    name: str
    parameters: Mapping[str, int]  # overrides of signet_engine's defaults
    keccak_cores: int
    multipliers: int
    limits: Limits


COMPACT = Preset(
    name="compact",
    parameters={},
    keccak_cores=2,
    multipliers=6,
    limits=Limits(
        lut=18_000,
        dsp=12,
        bram=24,
        delay_ns=3.3,
        cycles={
            "ML-DSA-44": Cycles(4_200, 28_000, 5_500),
            "ML-DSA-65": Cycles(6_400, 44_000, 8_200),
            "ML-DSA-87": Cycles(10_600, 49_000, 12_400),
        },
    ),
)

PRESETS = (COMPACT,)
DEFAULT = COMPACT


def lookup(name: str | Preset | None) -> Preset:
    """Return the preset with this name, or the default for None."""
    if name is None:
        return DEFAULT
    if isinstance(name, Preset):
        return name
    for preset in PRESETS:
        if preset.name == name:
            return preset
    known = ", ".join(preset.name for preset in PRESETS)
    raise InputError(f"unknown preset {name!r}: choose from {known}")
