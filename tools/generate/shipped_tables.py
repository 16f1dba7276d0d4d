"""The tables of README.md and docs/choosing.md, from the shipped standard sweep."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from signet.flow.sources import ROOT
from signet.flow.synth import ecp5
from signet.measure.bench.report import TITLES
from signet.measure.explore import points, results
from signet.measure.explore.points import Point
from signet.measure.results import markdown
from signet.spec import presets
from signet.spec.algorithms import FALCON, QTESLA

_AREA = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM"}

_SHIPPED = results.read(str(results.SHIPPED))


@cache
def _points() -> list[Point]:
    """The tables do not say what is stale, so no design needs elaborating for its key."""
    keyless = (replace(each, design_key="") for each in _SHIPPED)
    return [point for each in keyless for point in points.measured(each, None)]


def generate() -> dict[str, str]:
    tools = "; ".join(sorted({each.tools for each in _SHIPPED}))
    sections = {
        "tools": f"`make sweep` measured these figures with {tools}. It keeps each mean to a "
        "tenth of a cycle,\nso a rounded figure can differ by one from the page of results.",
        "ml-dsa": _ml_dsa(),
        "falcon": _falcon(),
        "qtesla": _qtesla(),
        "times": times(_SHIPPED),
        "variants": _variants(),
    }
    pages = "README.md", "docs/choosing.md"
    return {name: markdown.fill((ROOT / name).read_text("utf-8"), sections) for name in pages}


def _ml_dsa() -> str:
    rows = []
    for preset in (*presets.ML_DSA_PRESETS, presets.FULL):
        own = _operations(preset.name, "ML-DSA-87")
        verify = own["verify"]
        rows.append([*_named(preset), *_cycles(own), _wipe(own), *_area(verify), _delay(verify)])
    headers = ["Preset", "For", *TITLES.values(), "Wipe", *_AREA.values(), "Delay"]
    return markdown.table(headers, rows, text_columns=2)


def _falcon() -> str:
    rows = []
    for preset in (*presets.FALCON_PRESETS, presets.FULL):
        degrees = [_operations(preset.name, alg.name)["verify"] for alg in FALCON]
        cycles = [f"{point.cycles:,.0f}" for point in degrees]
        rows.append([*_named(preset), *cycles, *_area(degrees[0]), _delay(degrees[0])])
    headers = ["Preset", "For", *map(str, FALCON), *_AREA.values(), "Delay"]
    return markdown.table(headers, rows, text_columns=2)


def _qtesla() -> str:
    sets = {alg.name: _operations(presets.FULL.name, alg.name) for alg in QTESLA}
    rows = [[alg, *_cycles(own), _wipe(own)] for alg, own in sets.items()]
    return markdown.table(["`full`", *TITLES.values(), "Wipe"], rows)


def times(shipped: Sequence[results.Result]) -> str:
    """Each preset in security category 5, at its routed clock and at its estimated one."""
    by_name = {each.build.name: replace(each, design_key="") for each in shipped}
    rows = []
    for preset in presets.PRESETS:
        result, alg = by_name[preset.name], "ML-DSA-87" if preset.operations else "Falcon-1024"
        routed, estimated = (
            [point for point in points.measured(result, None, routed=kind) if point.alg == alg]
            for kind in (True, False)
        )
        on_ecp5 = ["not routed", "", ""]
        if clock := result.routed:
            on_ecp5 = [f"{clock.median:.1f}", f"{clock.bare_round_median:.1f}", _us(routed)]
        rows.append([f"`{preset.name}`", alg, *on_ecp5, f"{estimated[0].mhz:.0f}", _us(estimated)])
    headers = ["ECP5, MHz", "Bare round, MHz", "ECP5, µs"]
    headers += ["Artix-7, estimated MHz", "Artix-7, estimated µs"]
    table = markdown.table(["Preset", "Algorithm", *headers], rows, text_columns=2)
    tools = "; ".join(sorted({each.routed.tools for each in shipped if each.routed}))
    return (
        f"{table}\n\nThe ECP5 is an {ecp5.DEVICE}, and its clocks are by {tools}."
        if tools
        else table
    )


def _us(own: Iterable[Point]) -> str:
    by_operation = {point.operation: point.us for point in own}
    return " / ".join(f"{by_operation[op]:,.0f}" for op in TITLES if op in by_operation)


def _variants() -> str:
    rows = []
    for alg in ("ML-DSA-65", "qTESLA-I"):
        for point in _points():
            if point.variant and (point.alg, point.operation) == (alg, "verify"):
                own = _operations(point.design, alg)
                figures = *_cycles(own), _wipe(own), *_area(point), f"{point.mhz:.0f}"
                rows.append([alg, point.variant.capitalize(), *figures])
    headers = ["Algorithm", "Variant", *TITLES.values(), "Wipe", *_AREA.values(), "Estimated MHz"]
    return markdown.table(headers, rows, text_columns=2)


def _operations(design: str, alg: str) -> dict[str, Point]:
    return {p.operation: p for p in _points() if (p.design, p.alg) == (design, alg)}


def _named(preset: presets.Preset) -> list[str]:
    return [f"`{preset.name}`", preset.purpose]


def _cycles(own: dict[str, Point]) -> list[str]:
    return [f"{own[op].cycles:,.0f}" if op in own else "" for op in TITLES]


def _wipe(own: dict[str, Point]) -> str:
    """One figure, or key generation's and signing's if they differ."""
    wipes = dict.fromkeys(own[op].wipe_cycles for op in ("keygen", "sign") if op in own)
    return " / ".join(f"{cycles:,}" for cycles in wipes)


def _area(point: Point) -> list[str]:
    return [f"{getattr(point, figure):,g}" for figure in _AREA]


def _delay(point: Point) -> str:
    return f"{point.delay_ns:.3f} ns"
