"""The clock of a build after nextpnr has placed and routed it on a Lattice ECP5."""

import gzip
import json
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tabulate import tabulate

from signet.flow import cache, sources
from signet.flow.synth import hierarchy, names, nextpnr, sdf, yosys
from signet.spec import presets
from signet.spec.errors import InputError, ToolError
from signet.spec.presets import Preset

# The largest ECP5, in the one package with a pin for each of the engine's ports.
DEVICE = "LFE5U-85F-6BG756"
MAX_SEED = 2**31 - 1
#: What `bare_round` reports in the place of a preset.
BARE_ROUND = Preset("bare-round", {})

_NAMES, _DELAYS = "names.json", "delays.sdf"
# Some pins have no way to the clock network, and nextpnr may choose one of those.
_PINS, _CLOCK_PIN = "pins.lpf", 'LOCATE COMP "clk_i" SITE "C17";\n'

_OPTIONS = (
    *("--package", "CABGA756", "--lpf", _PINS, "--lpf-allow-unconstrained"),
    *("--sdf", _DELAYS),
)
_USUAL_MHZ, _MARGIN_MHZ = 100, 3

# nextpnr's kind of cell for each resource. A TRELLIS_COMB is a LUT4 in any use.
_RESOURCES = {"lut4": "TRELLIS_COMB", "ff": "TRELLIS_FF", "dsp": "MULT18X18D", "bram": nextpnr.RAM}
_ENDPOINTS = 10
# A unit is the outermost instance of a name, apart from those that only hold others.
_UNIT = re.compile(rf"(?:g_[^.]+\.)?\b(?!(?:{'|'.join(hierarchy.CONTAINERS)})\.)u_\w+")


class Usage(NamedTuple):
    used: int
    available: int


class Step(NamedTuple):
    """A signal on the critical path, and when it reaches the next cell."""

    arrival_ns: float
    signal: str


class Endpoint(NamedTuple):
    """A register or a memory, and the latest arrival at any of its bits."""

    arrival_ns: float
    name: str


class UnitPath(NamedTuple):
    """The longest of the paths that end in a unit."""

    ns: float
    unit: str
    start: str
    end: str


@dataclass(frozen=True)
class Report:
    preset: Preset
    tools: str
    mhz: float
    utilisation: Mapping[str, Usage]
    routing_ns: float  # of the critical path
    critical_path: Sequence[Step]
    endpoints: Sequence[Endpoint]
    log: Path
    seed: int = 1
    units: Sequence[UnitPath] = ()

    @property
    def ok(self) -> bool:
        """No build has a limit here, and one that does not fit is an error."""
        return True

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "ok": self.ok,
            "tool": self.tools,
            "device": DEVICE,
            "seed": self.seed,
            "mhz": self.mhz,
            "utilisation": {name: usage._asdict() for name, usage in self.utilisation.items()},
            "routing_ns": self.routing_ns,
            "critical_path": [step._asdict() for step in self.critical_path],
            "endpoints": [endpoint._asdict() for endpoint in self.endpoints],
            "units": [path._asdict() for path in self.units],
            "log": str(self.log),
        }

    def text(self) -> str:
        usage = [(name.upper(), *each) for name, each in self.utilisation.items()]
        return "\n".join(
            [
                f"{self.preset.name} on {DEVICE} with seed {self.seed}, by {self.tools}",
                "",
                tabulate(usage, headers=("", "Used", "Available"), intfmt=",", numalign="right"),
                "",
                f"Critical path ({self.routing_ns:.2f} ns is routing; only the RTL's signals)",
                "",
                tabulate(self.critical_path, headers=("ns", "Signal"), floatfmt=".2f"),
                "",
                "The longest path into each unit",
                "",
                tabulate(self.units, headers=("ns", "Unit", "From", "To"), floatfmt=".2f"),
                "",
                f"nextpnr's log: {self.log}",
                f"The routed clock is {self.mhz:.1f} MHz, from register to register.",
            ]
        )


def run(preset: str | Preset | None = None, seed: int = 1) -> Report:
    """Place and route a build, or read the result for the same RTL and seed from the cache."""
    return _run(presets.lookup(preset), yosys.engine(), seed)


def bare_round(seed: int = 1) -> Report:
    """Place and route one Keccak round between registers, the ceiling of a whole round."""
    return _run(BARE_ROUND, yosys.Design(sources.BARE_ROUND, sources.read_bare_round(), {}), seed)


def _aim(preset: Preset) -> tuple[str, ...]:
    """Where wires are scarce, the router leaves a few on long detours unless it is told to redo
    those that miss the clock. It then goes on for very long if that clock is out of reach."""
    routing = presets.ROUTING.get(preset.name)
    if routing is None or routing.least_mhz is None:
        return "--freq", str(_USUAL_MHZ)
    return "--freq", str(routing.least_mhz + _MARGIN_MHZ), "--tmg-ripup"


def _run(preset: Preset, design: yosys.Design, seed: int) -> Report:
    if not 1 <= seed <= MAX_SEED:
        raise InputError(f"the seed must be from 1 to {MAX_SEED:,}")
    commands = nextpnr.synthesis(design.top)
    synthesized = yosys.run(preset, "for ECP5", commands, design=design, defines=nextpnr.DEFINES)
    options = *_OPTIONS, *_aim(preset), "--seed", str(seed)

    def route(folder: Path) -> None:
        cache.announce(f"routing {preset.name} with seed {seed}, which takes minutes (once)")
        netlist = json.loads((synthesized / nextpnr.NETLIST).read_text())
        (folder / _NAMES).write_text(json.dumps(names.read(netlist["modules"][design.top])))
        (folder / _PINS).write_text(_CLOCK_PIN)
        shutil.copy(synthesized / nextpnr.NETLIST, folder)
        nextpnr.place_and_route(design.top, options, folder)
        (folder / f"{_DELAYS}.gz").write_bytes(gzip.compress((folder / _DELAYS).read_bytes(), 1))
        (folder / _DELAYS).unlink()

    key = cache.fingerprint(nextpnr.identity(), options, _CLOCK_PIN)
    folder = cache.entry(f"routing/{synthesized.name}-{key}", route)
    return read(preset, f"{yosys.version()} and {nextpnr.version()}", folder, seed)


def read(preset: Preset, tools: str, folder: Path, seed: int = 1) -> Report:
    routed = json.loads((folder / nextpnr.REPORT).read_text())
    rtl = names.Names(*json.loads((folder / _NAMES).read_text()))
    # Paths from and to the pins are listed too, as those of the clock "<async>".
    clocked = [each for each in routed["critical_paths"] if each["from"] == each["to"] != "<async>"]
    if not clocked:
        raise ToolError("nextpnr found no path between registers")
    path = clocked[0]["path"]
    timing = sdf.Timing(gzip.decompress((folder / f"{_DELAYS}.gz").read_bytes()).decode())
    registers = _latest(timing, lambda pin: re.sub(r"(\[\d+\]|\.\d+)+$", "", rtl.cell(pin.cell)))
    return Report(
        preset,
        tools,
        mhz=round(nextpnr.achieved_mhz(routed), 2),
        utilisation={
            name: Usage(**routed["utilization"][cell]) for name, cell in _RESOURCES.items()
        },
        routing_ns=round(sum(part["delay"] for part in path if part["type"] == "routing"), 3),
        critical_path=_steps(path, rtl),
        endpoints=[Endpoint(ns, name) for ns, name, _ in registers[:_ENDPOINTS]],
        log=folder / nextpnr.LOG,
        seed=seed,
        units=_units(timing, rtl),
    )


def _steps(path: Sequence[Mapping[str, Any]], rtl: names.Names) -> list[Step]:
    steps, arrival = [Step(0, rtl.cell(path[0]["from"]["cell"]))], 0.0
    for part in path:
        arrival += part["delay"]
        signal = rtl.net(part.get("net", ""))
        if signal and signal != steps[-1].signal:
            steps.append(Step(round(arrival, 3), signal))
    end = path[-1]["to"]
    return [*steps, Step(round(arrival, 3), f"{rtl.cell(end['cell'])} ({end['port']})")]


def _units(timing: sdf.Timing, rtl: names.Names) -> list[UnitPath]:
    def unit_of(pin: sdf.Pin) -> str:
        unit = _UNIT.search(rtl.cell(pin.cell))
        return unit[0] if unit else "other"

    return [
        UnitPath(ns, unit, rtl.cell(next(timing.path(end))[1].cell), rtl.cell(end.cell))
        for ns, unit, end in _latest(timing, unit_of)
    ]


def _latest(
    timing: sdf.Timing, group_of: Callable[[sdf.Pin], str]
) -> list[tuple[float, str, sdf.Pin]]:
    """Return the latest pin of each group, latest first."""
    latest: dict[str, tuple[float, str, sdf.Pin]] = {}
    for ns, pin in sorted(((ns, pin) for pin, ns in timing.periods_ns().items()), reverse=True):
        group = group_of(pin)
        latest.setdefault(group, (ns, group, pin))
    return list(latest.values())
