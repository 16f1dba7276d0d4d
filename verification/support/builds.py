"""The builds that are tested and linted beside the presets."""

from signet.backends.sim.simulator import Simulator
from signet.flow.builder import Variant
from signet.spec import presets

CACHED = presets.COMPACT.with_parameters({"KeyCache": 1})

#: What `signet sign` and `signet verify` build for several files.
CACHED_PRESETS = [
    preset.with_parameters({"KeyCache": 1})
    for preset in presets.ML_DSA_PRESETS
    if not preset["Masked"]
]

#: What a chain with both ML-DSA and Falcon runs on.
MIXED = presets.COMPACT.with_parameters({"Falcon": 1})
EVERYTHING = presets.COMPACT.with_parameters({"Falcon": 1, "Kernels": 1})

# Between them, every legal value of every parameter that has a list of values.
_ODD = {
    "one-multiplier": "NttStages=1 MacMultipliers=0 MatrixCores=0 MaxDsps=1 KeyCache=1 InPlace=1",
    "4-lanes": "Lanes=4 MacMultipliers=4 MatrixCores=2 Overlap=2 KeyCache=1",
    "8-lanes-1-stage": "Lanes=8 NttStages=1 MacMultipliers=0 MaxDsps=6 LutSlots=8",
    "8-lanes-2-stages": "Lanes=8 NttStages=2 MacMultipliers=1 Overlap=2 Round3=0",
    "8-lanes-sign-only": "Lanes=8 MacMultipliers=8 Overlap=0 KeyGen=0 Verify=0 KeyCache=1",
    "2-lanes-8-stages": "NttStages=8 MacMultipliers=1 MatrixCores=8 KeyCache=1",
    "keygen-only": "MatrixCores=4 Sign=0 Verify=0",
    "verify-only-cached": "MatrixCores=0 Overlap=0 KeyGen=0 Sign=0 KeyCache=1 InPlace=1",
    "one-attempt": "Verify=0 MaxAttempts=1",
    "masked-signer": "Masked=1 Round3=0 NttStages=2 MatrixCores=2 KeyGen=0 Verify=0 InPlace=1",
    "serial": "NttStages=2 MacMultipliers=0 MatrixCores=0 Overlap=0 Serial=1 Folded=1 KeyCache=1",
}
_ALSO = {
    "one-multiplier": "Falcon=1 Kernels=1 QTesla=1",
    "4-lanes": "Falcon=1 Kernels=1 QTesla=1",
    "8-lanes-1-stage": "Falcon=1",
    "8-lanes-2-stages": "Falcon=1 Kernels=1",
    "8-lanes-sign-only": "QTesla=1",
    "2-lanes-8-stages": "Falcon=1",
    "keygen-only": "Falcon=1",
    "verify-only-cached": "Kernels=1",
    "one-attempt": "Hashes=1",
    "serial": "Falcon=1 Kernels=1",
}


def parse(settings):
    return {name: int(value) for name, value in (each.split("=") for each in settings.split())}


ODD = [presets.Preset(name, parse(f"{own} {_ALSO.get(name, '')}")) for name, own in _ODD.items()]

#: Those that compile and run quickly.
SMALL_ODD = [build for build in ODD if not build["MatrixCores"] and not build["QTesla"]]


def impatient(build):
    """A simulator of the build that gives up after three attempts."""
    return Simulator(build.with_parameters({"MaxAttempts": 3}), Variant(strict=True))


def named(name):
    """Return the build with a name such as `tiny+Falcon=1`, or one of ODD."""
    base, *settings = name.split("+")
    build = next((odd for odd in ODD if odd.name == base), None) or presets.lookup(base)
    return build.with_parameters(parse(" ".join(settings)))
