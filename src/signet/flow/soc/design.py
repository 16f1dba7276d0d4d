"""The SoC's files and constants. Simulation, synthesis and export all take the same files."""

from collections.abc import Mapping
from pathlib import Path

import pythondata_cpu_vexriscv

from signet.flow import export, sources
from signet.flow.soc import boards
from signet.flow.soc.boards import Target
from signet.flow.soc.pll import MHZ
from signet.spec import presets
from signet.spec.errors import InputError
from signet.spec.presets import Preset

CPU = "cpu/VexRiscv.v"
#: The sizes of RAM that a board can hold, and its usual one.
RAM_KIB, RAM_BYTES = (32, 64, 128, 256), 65_536
BAUD_RATES, DEFAULT_BAUD = boards.BAUD_RATES, boards.DEFAULT_BAUD
#: Of the default board, on which the SoC is measured.
TOP, BOARD, CLOCK_HZ = boards.DEFAULT.top, boards.DEFAULT.folder, round(boards.DEFAULT.mhz * MHZ)

IMAGES = sources.ROOT / "firmware" / "images"

_TO_FIT = {"MatrixCores": 0, "Overlap": 0}
_SOC = "soc/signet_soc.sv"
_CPU_FOLDER = Path(pythondata_cpu_vexriscv.data_location)


def engine(preset: str | Preset | None = None, params: Mapping[str, int] | None = None) -> Preset:
    """Return a preset with Falcon and the kernels added, unless `params` says otherwise.

    Without a preset, it is `compact` cut down to fit the Basys 3.
    """
    build = presets.lookup(preset)
    params = dict(presets.parameter(*each) for each in (params or {}).items())
    if preset is None and not params.keys() & _TO_FIT.keys():
        params |= _TO_FIT
    if build.with_parameters(params)["Masked"]:
        raise InputError("the SoC has no source of entropy, so its engine cannot be masked")
    has_ml_dsa = bool(build.with_parameters(params).operations)
    return build.with_parameters({"Falcon": 1, "Kernels": int(has_ml_dsa), **params})


def is_small(build: Preset) -> bool:
    """Around an engine whose units take turns, the SoC has a smaller CPU and no DMA."""
    return bool(build["Serial"])


def ram_kib(build: Preset, target: Target = boards.DEFAULT) -> int:
    """The firmware of the least RAM has no room for Falcon's self-test or a qTESLA signature."""
    least, usual = min(RAM_KIB), RAM_BYTES // 1024
    needs_more = build["Falcon"] or build["QTesla"]
    if target.ram_kib == least and needs_more:
        raise InputError(f"with Falcon or qTESLA the firmware needs {usual} KiB of RAM")
    return target.ram_kib or (least if is_small(build) and not needs_more else usual)


def named(parameters: Mapping[str, int]) -> Preset:
    """Return the build with these parameters, named after the preset that is most like it."""
    every = {**presets.DEFAULT_PARAMETERS, **parameters}
    builds = (preset.with_parameters(every) for preset in presets.PRESETS)
    return min(builds, key=lambda build: build.name.count("+"))


def rtl(build: Preset, target: Target = boards.DEFAULT) -> dict[str, bytes]:
    """Return the files by relative path, in the order in which they compile."""
    files = sources.read() | sources.read_bus() | sources.read_soc()
    values = build.all_parameters
    values |= {"RamKiB": ram_kib(build, target), "Dma": int(not is_small(build))}
    for parameter, value in values.items():
        files[_SOC] = export.with_default(files[_SOC], parameter, value)
    cpu = _CPU_FOLDER / ("VexRiscv_Lite.v" if is_small(build) else "VexRiscv.v")
    return files | target.top_level(values) | {CPU: cpu.read_bytes()}


def originals() -> dict[str, str | None]:
    """Name the files that an export must never overwrite."""
    paths = [*sources.RTL.rglob("*.sv"), *boards.FOLDER.glob("*/*"), *IMAGES.iterdir()]
    paths.append(sources.LICENSE)
    return {f"Signet's own {path.relative_to(sources.ROOT)}": str(path) for path in paths}


def cpu_licence() -> bytes:
    return (_CPU_FOLDER / "ext" / "VexRiscv" / "LICENSE").read_bytes()


def byte_cycles(baud: int, clock_hz: int = CLOCK_HZ) -> float:
    """A byte is ten bits on the line."""
    return 10 * clock_hz / baud


def baud_rate(text: str) -> int:
    rates = {str(each): each for each in sorted(BAUD_RATES)}
    if (baud := rates.get(text.replace(",", ""))) is None:
        raise InputError(f"the SoC has no baud rate {text!r}: choose from {', '.join(rates)}")
    return baud
