"""Rewrites the tables of README.md and docs/choosing.md from the shipped standard sweep."""

from pathlib import Path

from signet import presets
from signet.algorithms import FALCON, QTESLA
from signet.bench.report import TITLES
from signet.explore import points, results
from signet.explore.points import Point
from signet.results import markdown

ROOT = Path(__file__).resolve().parents[1]
PAGES = (ROOT / "README.md", ROOT / "docs" / "choosing.md")

_ML_DSA_USES = {
    "fast": "Signing servers",
    "compact": "General use",
    "full": "Every scheme",
    "tiny": "Small signers",
    "verify-fast": "Fast clients",
    "verify-tiny": "Secure boot",
}
_FALCON_USES = {
    "falcon-fast": "Fast clients",
    "falcon-tiny": "Small clients",
    "full": "Every scheme",
}
_AREA = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM"}

_SHIPPED = results.read(str(results.SHIPPED))
_POINTS = [point for each in _SHIPPED for point in points.measured(each, None)]


def filled(page: Path) -> str:
    tools = "; ".join(sorted({each.tools for each in _SHIPPED}))
    sections = {
        "tools": f"`make sweep` measured these figures with {tools}. It keeps each mean to a "
        "tenth of a cycle,\nso a rounded figure can differ by one from the page of results.",
        "ml-dsa": _ml_dsa(),
        "falcon": _falcon(),
        "qtesla": _qtesla(),
        "variants": _variants(),
    }
    return markdown.fill(page.read_text("utf-8"), sections)


def _ml_dsa() -> str:
    rows = []
    for preset, use in _ML_DSA_USES.items():
        own = _operations(preset, "ML-DSA-87")
        verify = own["verify"]
        rows.append([f"`{preset}`", use, *_cycles(own), _wipe(own), *_area(verify), _delay(verify)])
    headers = ["Preset", "For", *TITLES.values(), "Wipe", *_AREA.values(), "Delay"]
    return markdown.table(headers, rows, text_columns=2)


def _falcon() -> str:
    rows = []
    for preset, use in _FALCON_USES.items():
        degrees = [_operations(preset, alg.name)["verify"] for alg in FALCON]
        cycles = [f"{point.cycles:,.0f}" for point in degrees]
        rows.append([f"`{preset}`", use, *cycles, *_area(degrees[0]), _delay(degrees[0])])
    headers = ["Preset", "For", *map(str, FALCON), *_AREA.values(), "Delay"]
    return markdown.table(headers, rows, text_columns=2)


def _qtesla() -> str:
    sets = {alg.name: _operations(presets.FULL.name, alg.name) for alg in QTESLA}
    rows = [[alg, *_cycles(own), _wipe(own)] for alg, own in sets.items()]
    return markdown.table(["`full`", *TITLES.values(), "Wipe"], rows)


def _variants() -> str:
    rows = []
    for alg in ("ML-DSA-65", "qTESLA-I"):
        for point in _POINTS:
            if point.variant and (point.alg, point.operation) == (alg, "verify"):
                own = _operations(point.design, alg)
                figures = *_cycles(own), _wipe(own), *_area(point), f"{point.mhz:.0f}"
                rows.append([alg, point.variant.capitalize(), *figures])
    headers = ["Algorithm", "Variant", *TITLES.values(), "Wipe", *_AREA.values(), "Estimated MHz"]
    return markdown.table(headers, rows, text_columns=2)


def _operations(design: str, alg: str) -> dict[str, Point]:
    return {p.operation: p for p in _POINTS if (p.design, p.alg) == (design, alg)}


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


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(filled(path), "utf-8")
