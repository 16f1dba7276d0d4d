"""The SoC's files and constants. Simulation, synthesis and export all take the same files."""

from collections.abc import Mapping
from pathlib import Path

import pythondata_cpu_vexriscv

from signet.flow import export, sources
from signet.spec import presets
from signet.spec.errors import InputError
from signet.spec.presets import Preset

TOP = "signet_basys3"
CPU = "cpu/VexRiscv.v"
CLOCK_HZ = 100_000_000
RAM_BYTES = 65_536

#: By the value of the board's switches, as in signet_soc_pkg.sv.
BAUD_RATES = (
    *(3_000_000, 2_000_000, 1_000_000, 921_600, 460_800, 230_400),
    *(115_200, 57_600, 38_400, 19_200, 9_600, 12_000_000),
)
DEFAULT_BAUD = BAUD_RATES[0]

BOARD = sources.ROOT / "boards" / "basys3"
IMAGES = sources.ROOT / "firmware" / "images"

_SOC = "soc/signet_soc.sv"
_CPU_FOLDER = Path(pythondata_cpu_vexriscv.data_location)


def engine(preset: str | Preset | None = None, params: Mapping[str, int] | None = None) -> Preset:
    """Return a preset with Falcon and the kernels added, unless `params` says otherwise."""
    build = presets.lookup(preset)
    params = dict(presets.parameter(*each) for each in (params or {}).items())
    has_ml_dsa = bool(build.with_parameters(params).operations)
    return build.with_parameters({"Falcon": 1, "Kernels": int(has_ml_dsa), **params})


def named(parameters: Mapping[str, int]) -> Preset:
    """Return the build with these parameters, named after the preset that is most like it."""
    every = {**presets.DEFAULT_PARAMETERS, **parameters}
    builds = (preset.with_parameters(every) for preset in presets.PRESETS)
    return min(builds, key=lambda build: build.name.count("+"))


def rtl(build: Preset) -> dict[str, bytes]:
    """Return the files by relative path, in the order in which they compile."""
    files = sources.read() | sources.read_bus() | sources.read_soc()
    for parameter in presets.DEFAULT_PARAMETERS:
        files[_SOC] = export.with_default(files[_SOC], parameter, build[parameter])
    files[f"{TOP}.sv"] = (BOARD / f"{TOP}.sv").read_bytes()
    return files | {CPU: (_CPU_FOLDER / "VexRiscv.v").read_bytes()}


def originals() -> dict[str, str | None]:
    """Name the files that an export must never overwrite."""
    paths = [*sources.RTL.rglob("*.sv"), *BOARD.iterdir(), *IMAGES.iterdir(), sources.LICENSE]
    return {f"Signet's own {path.relative_to(sources.ROOT)}": str(path) for path in paths}


def cpu_licence() -> bytes:
    return (_CPU_FOLDER / "ext" / "VexRiscv" / "LICENSE").read_bytes()


def byte_cycles(baud: int) -> float:
    """A byte is ten bits on the line."""
    return 10 * CLOCK_HZ / baud


def baud_rate(text: str) -> int:
    rates = {str(each): each for each in sorted(BAUD_RATES)}
    if (baud := rates.get(text.replace(",", ""))) is None:
        raise InputError(f"the SoC has no baud rate {text!r}: choose from {', '.join(rates)}")
    return baud
