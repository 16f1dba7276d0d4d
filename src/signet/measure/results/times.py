"""Tables of microseconds and operations a second, at a routed clock or at an estimated one."""

from collections.abc import Callable, Iterable

from signet.measure.bench.counters import Measurement
from signet.measure.bench.report import TITLES
from signet.measure.results.markdown import table
from signet.measure.results.measurements import Build, Measurements
from signet.spec import presets
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA

#: An operation's figure at a clock in MHz.
Figure = Callable[[Measurement, float], str]

_SCHEMES = {"ML-DSA": ML_DSA, "Falcon": FALCON, "qTESLA": QTESLA}


def microseconds(operation: Measurement, mhz: float) -> str:
    return f"{operation.cycles / mhz:,.1f}"


def per_second(operation: Measurement, mhz: float) -> str:
    """Back to back, so with the wipe between them."""
    return f"{1e6 * mhz / (operation.cycles + operation.wipe_cycles):,.0f}"


def routed(measured: Measurements, *, figure: Figure) -> str:
    clocks = measured.routed_mhz()
    builds = [each for each in measured.builds if each.preset.name in clocks]
    return _table("Routed MHz", ((each, clocks[each.preset.name]) for each in builds), figure)


def estimated(measured: Measurements, *, figure: Figure) -> str:
    clocked = ((each, presets.estimated_mhz(each.area.delay_ns)) for each in measured.builds)
    return _table("Estimated MHz", clocked, figure)


def _table(clock: str, clocked: Iterable[tuple[Build, float]], figure: Figure) -> str:
    rows = []
    for build, mhz in clocked:
        for scheme, sets in _SCHEMES.items():
            if levels := [each.operations for each in build.cycles.results if each.alg in sets]:
                cells = [
                    " / ".join(figure(level[op], mhz) for level in levels if op in level)
                    for op in TITLES
                ]
                rows.append([f"`{build.preset.name}`", scheme, f"{mhz:.1f}", *cells])
    return table(["Preset", "Scheme", clock, *TITLES.values()], rows, text_columns=2)
