"""The figures and example output in the README and the pages on builds are what the code gives."""

import json
import re
import shlex
from pathlib import Path

import pytest

from signet.cli import parser
from signet.measure.bench.published import DESIGNS
from signet.measure.budgets import BUDGETS
from signet.measure.explore import points, results, space
from signet.spec import presets
from tests.command_line import succeed

ROOT = Path(__file__).parents[2]
SHIPPED = results.read(str(results.SHIPPED))
POINTS = {
    (point.design, point.alg, point.operation): point
    for each in SHIPPED
    for point in points.measured(each, None)
}


def read(name):
    return (ROOT / name).read_text("utf-8")


def prose(name):
    return " ".join(read(name).split())


def test_readme_has_every_preset_with_its_flip_flops_and_wipe():
    rows = re.findall(r"^\| `([a-z-]+)` (.*)", read("README.md"), re.MULTILINE)
    assert {name for name, _ in rows} == {preset.name for preset in presets.PRESETS}
    sign, cells = POINTS["compact", "ML-DSA-87", "sign"], dict(rows[::-1])["compact"].split()
    assert f"{sign.ff:,}" in cells and f"{sign.wipe_cycles:,}" in cells


def test_readme_commands_parse():
    lines = re.findall(r"^    signet (.*)", read("README.md"), re.MULTILINE)
    assert lines
    for line in lines:
        parser.build().parse_args(shlex.split(line, comments=True))


def test_claims_in_the_readme():
    for alg, theirs in presets.SONI_CYCLES.items():
        for operation, cycles in theirs._asdict().items():
            assert POINTS["full", alg, operation].cycles < cycles / 10


def test_first_example_of_choosing_a_core(tmp_path):
    page = prose("docs/choosing.md")
    words = re.search(r"signet (explore --alg .*?) --out study", page)[1]
    best = json.loads(succeed(tmp_path, f"{words} --json").out)["recommendation"]
    shipped = POINTS[best["design"], "ML-DSA-65", "verify"]  # The cache may have newer figures.
    figures = f"an estimated {shipped.us:.0f} µs in {shipped.lut:,} LUT"
    assert f"`{best['design']}`, which takes {figures}" in page
    assert f"its last line is: {best['export']} " in page
    assert f"sweep of {len(space.STANDARD)} builds" in page


@pytest.mark.parametrize("budget", BUDGETS, ids=lambda budget: budget.rival)
def test_explorer_finds_a_faster_build_within_a_rivals_resources(tmp_path, budget):
    alg, limits = budget.algorithms[-1], budget.resources.items()
    words = " ".join(f"--max-{resource} {most}" for resource, most in limits)
    words += "".join(f" --operation {operation}" for operation in budget.cycles)
    words += f" --alg {alg} --minimize time --json"
    best = json.loads(succeed(tmp_path, f"explore {words}").out)["recommendation"]["design"]
    for operation, theirs in budget.cycles.items():
        assert POINTS[best, alg.name, operation].cycles < theirs[-1]


def test_every_shipped_build_keeps_the_delay_limit():
    slow = [each for each in SHIPPED if each.area.delay_ns > presets.DELAY_NS]
    assert [each.build.name for each in slow if not each.stale] == []


def test_compact_beats_the_classic_variants():
    for (_, alg, operation), point in POINTS.items():
        if point.variant and alg == "ML-DSA-65":
            assert POINTS["compact", alg, operation].lut_ms < point.lut_ms


def test_export_prints_what_the_page_shows(tmp_path):
    example = r"\$ signet (export .*)\n(Wrote .*\n.*\n)"
    words, shown = re.search(example, read("docs/builds.md")).groups()
    assert succeed(tmp_path, words).out == shown


def test_watchdog_allows_for_the_wipe():
    wipe = max(point.wipe_cycles for point in POINTS.values() if point.alg.startswith("ML-DSA"))
    assert f"{wipe:,} cycles for a wipe" in prose("docs/integration.md")


def test_published_designs_have_the_same_names_on_the_page():
    assert all(f"| {design.label} " in read("docs/results.md") for design in DESIGNS)
    assert "Adams Bridge (partly masked)" in [design.name for design in DESIGNS]
