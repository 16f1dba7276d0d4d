"""The builds that can be explored: the standard sweep, and a user's own."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Literal

from msgspec import Struct

from signet.flow import cache, design_key, elaboration, sources
from signet.measure.budgets import BUDGETS
from signet.spec import ntt_design as ntt
from signet.spec import presets
from signet.spec.errors import InputError
from signet.spec.presets import Preset

#: In the place of a preset's name, the flexible NTT core. Its one parameter is BUTTERFLIES.
NTT, BUTTERFLIES = "ntt", "Butterflies"
MAX_BUILDS = 256

Variant = Literal["baseline", "unrolled", "pipelined"]


class Build(Struct, frozen=True, omit_defaults=True):
    preset: str
    params: dict[str, int] = {}  # those that differ from the preset's
    variant: Variant | None = None

    def __post_init__(self) -> None:
        _ = self.design  # Checks the names.

    @property
    def is_ntt(self) -> bool:
        return self.preset == NTT

    @property
    def design(self) -> Preset:
        if not self.is_ntt:
            return presets.lookup(self.preset).with_parameters(self.params)
        if list(self.params) != [BUTTERFLIES]:
            raise InputError(f"the NTT core is swept over {BUTTERFLIES}, and nothing else")
        return Preset(f"{NTT}+{BUTTERFLIES}={self.params[BUTTERFLIES]}", self.params)

    @property
    def qtesla(self) -> bool:
        return not self.is_ntt and bool(self.design["QTesla"])

    @property
    def name(self) -> str:
        """Short enough for a table. `export` has the parameters."""
        if self.variant:
            return f"{'qtesla-' * self.qtesla}{self.variant}"
        return self.design.name

    @property
    def key(self) -> str:
        """The same for the same hardware, from whichever preset it was reached."""
        values = self.params if self.is_ntt else self.design.all_parameters
        return cache.fingerprint(sorted(values.items()))

    @property
    def export(self) -> str:
        if self.is_ntt:
            return f"signet ntt export --butterflies {self.params[BUTTERFLIES]} --out core"
        return f"signet export {self.design.options} --out core"

    def rtl_hash(self) -> str:
        return cache.fingerprint(sources.read_ntt() if self.is_ntt else sources.read())

    def design_key(self) -> str:
        """Unlike the hash of the text, it outlasts every edit that leaves this hardware alone."""
        if self.is_ntt:
            return design_key.of_hardware(ntt.TOP, sources.read_ntt(), self.params)
        check = partial(elaboration.check, self.design)
        return design_key.of_hardware(
            sources.TOP, sources.read(), self.design.parameters, check=check
        )


def sweep(preset: str | None, values: Mapping[str, Sequence[int]]) -> list[Build]:
    """Every combination of the values, on a preset. Whether one is legal is for the RTL to say."""
    if not values:
        return [Build(presets.lookup(preset).name)] if preset else []
    if (count := math.prod(map(len, values.values()))) > MAX_BUILDS:
        raise InputError(f"the sweep has {count:,} builds, and the limit is {MAX_BUILDS}")
    if BUTTERFLIES in values:
        if preset or len(values) > 1:
            raise InputError(f"{BUTTERFLIES} is the NTT core's: sweep it alone, on no preset")
        return [Build(NTT, {BUTTERFLIES: count}) for count in values[BUTTERFLIES]]
    base, builds = presets.lookup(preset), []
    for combination in product(*values.values()):
        params = dict(zip(values, combination, strict=True))
        # Otherwise no other count of lanes would be legal.
        if "Lanes" in params and base["MacMultipliers"] == base["Lanes"]:
            params.setdefault("MacMultipliers", params["Lanes"])
        builds.append(Build(base.name, params))
    return builds


def parameter(name: str, value: object) -> tuple[str, int]:
    if name.casefold() == BUTTERFLIES.casefold() and isinstance(value, int):
        return BUTTERFLIES, value
    return presets.parameter(name, value)


def _on(preset: Preset, variant: Variant | None = None, /, **params: int) -> Build:
    return Build(preset.name, params, variant)


_BASELINE = {"NttStages": 1, "MacMultipliers": 1, "Overlap": 0, "Round3": 0}
# QTesla needs Sign, so these hold the smallest ML-DSA signer too.
_QTESLA_BASELINE = {**_BASELINE, "KeyGen": 0, "Verify": 0, "QTesla": 1}

STANDARD = (
    *map(_on, presets.PRESETS),
    _on(presets.COMPACT, "baseline", **_BASELINE),
    _on(
        presets.COMPACT,
        "unrolled",
        **_BASELINE | {"Lanes": 8, "MacMultipliers": 8, "MatrixCores": 4},
    ),
    _on(presets.COMPACT, "pipelined", **_BASELINE | {"NttStages": 8, "Overlap": 1}),
    _on(presets.COMPACT, "baseline", **_QTESLA_BASELINE),
    _on(presets.COMPACT, "unrolled", **_QTESLA_BASELINE | {"Lanes": 8}),
    _on(presets.COMPACT, "pipelined", **_QTESLA_BASELINE | {"Overlap": 1}),
    *(_on(budget.base, **budget.changes) for budget in BUDGETS),
    _on(presets.COMPACT, KeyCache=1),
    _on(presets.VERIFY_TINY, **presets.FOR_LOADED_KEYS),
    _on(presets.COMPACT, Falcon=1),
    _on(presets.VERIFY_TINY, Falcon=1),
    _on(presets.COMPACT, KeyGen=0, Sign=0, Round3=0),
    *(Build(NTT, {BUTTERFLIES: count}) for count in ntt.BUTTERFLIES),
)
