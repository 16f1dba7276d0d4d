"""For each of seven published designs, a build of ours that fits in its resources."""

from collections.abc import Mapping
from typing import NamedTuple

from signet.measure.bench import published
from signet.spec import presets
from signet.spec.algorithms import FALCON, ML_DSA, Algorithm
from signet.spec.presets import Preset


class Budget(NamedTuple):
    rival: str
    resources: Mapping[str, float]  # those that its authors give
    algorithms: tuple[Algorithm, ...]
    cycles: Mapping[str, tuple[int | None, ...]]  # by operation, for each of the algorithms
    base: Preset
    changes: Mapping[str, int]

    @property
    def build(self) -> Preset:
        return self.base.with_parameters(self.changes)


def _ml_dsa(name: str, base: Preset, **changes: int) -> Budget:
    design = next(each for each in published.DESIGNS if name in each.name)
    resources = {key: getattr(design.fpga, key) for key in ("lut", "ff", "dsp", "bram")}
    cycles = {str(op): getattr(design, op) for op in presets.SWITCHES if any(getattr(design, op))}
    return Budget(design.label, resources, ML_DSA, cycles, base, changes)


def _falcon(name: str, base: Preset, **changes: int) -> Budget:
    """Theirs is a build for each degree, and ours must fit in the smaller."""
    design = next(each for each in published.FALCON_DESIGNS if name in each.name)
    resources = {"lut": min(design.lut), "dsp": design.dsp, "bram": design.bram}
    return Budget(design.name, resources, FALCON, {"verify": design.verify}, base, changes)


_FOUR_LANES = {"Lanes": 4, "MacMultipliers": 4}
_TWO_CORES = {**_FOUR_LANES, "MatrixCores": 2}

BUDGETS = (
    _ml_dsa("Dilithium-HS", presets.COMPACT, **_TWO_CORES, LutSlots=8),
    _ml_dsa("LightHD", presets.COMPACT, MaxDsps=8, Overlap=0, Round3=0, InPlace=1, LutSlots=4),
    _ml_dsa("Gupta", presets.TINY, MacMultipliers=1, Overlap=1, InPlace=1),
    _ml_dsa("VER-HS", presets.COMPACT, **_TWO_CORES, KeyGen=0, Sign=0, Round3=0, LutSlots=8),
    _ml_dsa("VER-LW", presets.VERIFY_NANO, NttStages=2, InPlace=1, Folded=0),
    _falcon("VER-HS", presets.FALCON_FAST, **_FOUR_LANES, MaxDsps=4, LutSlots=4),
    _falcon("VER-LW", presets.FALCON_TINY, NttStages=1, MaxDsps=1, Folded=1, LutSlots=4),
)
