"""Rewrites the marked sections of a page of results, and the picture beside it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import quote

from signet import files
from signet.measure.results import (
    comparison,
    falcon,
    markdown,
    masked,
    measurements,
    ours,
    qtesla,
    times,
)
from signet.measure.results.measurements import Measurements
from signet.spec.errors import InputError

_TABLES: Mapping[str, Callable[[Measurements], str]] = {
    "tools": ours.tools,
    "cycles": ours.cycles,
    "extremes": ours.extremes,
    "area": ours.area,
    "budgets": comparison.budgets,
    "rivals": comparison.rivals,
    **{
        f"{kind}-{table.__name__}": partial(table, signers=kind == "signers")
        for kind in ("signers", "verifiers")
        for table in (comparison.cycles, comparison.area, comparison.product)
    },
    "masked-cost": masked.cost,
    "masked-rivals": masked.rivals,
    "falcon-cycles": falcon.cycles,
    "falcon-rivals": falcon.rivals,
    "falcon-added": falcon.added,
    "qtesla-cycles": qtesla.cycles,
    "client-bytes": falcon.client_bytes,
    "client-cycles": falcon.client_cycles,
    "loaded-cycles": ours.loaded_cycles,
    "loaded-gain": ours.loaded_gain,
    "loaded-area": ours.loaded_area,
    "ecp5": ours.routed,
    "ecp5-times": partial(times.routed, figure=times.microseconds),
    "ecp5-rates": partial(times.routed, figure=times.per_second),
    "artix7-times": partial(times.estimated, figure=times.microseconds),
    "artix7-rates": partial(times.estimated, figure=times.per_second),
}
SECTIONS = (*_TABLES, "timeline")


def update(name: str, vectors: Path | None) -> Measurements:
    """Fill the page `name`, or write one that has every section if there is none."""
    with files.Outputs({}, force=True) as outputs:
        page = outputs.add_file("--out", name)
        picture_path = Path(name).with_name(f"{Path(name).stem}-timeline.svg")
        link = quote(picture_path.name)
        if link not in _read(name) and picture_path.exists():
            raise InputError(f"{files.quote(picture_path)} exists, and is not this page's picture")
        picture = outputs.add_file("the page's picture", str(picture_path))

        measured = measurements.take(vectors)
        sections = {section: table(measured) for section, table in _TABLES.items()}
        sections["timeline"] = _timeline(link)
        # Read again, since the prose may have been edited meanwhile.
        page.write(markdown.fill(_read(name), sections).encode())
        picture.write(measured.picture)
    return measured


def _read(name: str) -> str:
    if not Path(name).exists():
        return markdown.blank_page(SECTIONS)
    try:
        text = Path(name).read_bytes().decode()
        markdown.check(text, SECTIONS)
    except UnicodeDecodeError:
        raise InputError(f"{files.quote(name)}: not UTF-8 text") from None
    except InputError as error:
        raise InputError(f"{files.quote(name)}: {error}") from None
    return text


def _timeline(link: str) -> str:
    preset, alg, operation = measurements.PICTURED
    options = f"--preset {preset.name} --alg {alg} --operation {operation}"
    return f"    signet bench {options} --timeline timeline.svg\n\n![Each unit's activity]({link})"
