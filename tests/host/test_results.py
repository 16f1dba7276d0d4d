"""The page of results shows what was measured, misses and losses included."""

import re
from pathlib import Path

import pytest

from signet import cli
from signet.flow import synth
from signet.flow.synth import ecp5
from signet.measure import bench
from signet.measure.bench.client import Job
from signet.measure.bench.counters import Measurement, Run
from signet.measure.bench.measure import Loaded, Result
from signet.measure.budgets import BUDGETS
from signet.measure.results import (
    comparison,
    falcon,
    markdown,
    masked,
    measurements,
    ours,
    page,
    qtesla,
    times,
)
from signet.measure.results.measurements import Build, Measurements
from signet.spec import presets
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA
from signet.spec.ports import UNITS

MANUAL = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")


def counted(cycles, wipe=0):
    return Measurement([Run(cycles + each, 4, wipe, dict.fromkeys(UNITS, 1)) for each in (-9, 9)])


def build(preset, limits=None, excess=0, wipe=77, **area):
    """Meets each limit exactly, but for `excess` cycles of verifying with three algorithms."""
    limits = limits or preset.limits
    results, clients = [], {}
    for alg in filter(preset.operations_of, ML_DSA + FALCON + QTESLA):
        cycles = {**presets.FALCON_TINY.limits.cycles, **limits.cycles}[alg.name]._asdict()
        cycles["verify"] += excess * (alg.name in ("ML-DSA-65", "Falcon-1024", "qTESLA-V"))
        built = preset.operations_of(alg)
        operations = {op: counted(cycles[op], wipe * (op != "verify")) for op in built}
        clients[alg] = Job(cycles["verify"] + 100, cycles["verify"], 2 * alg.public_key_bytes, 600)
        loaded = {
            op: Loaded(counted(111), counted(222)) for op in ("sign", "verify") if op in built
        }
        loaded = loaded if preset.loads_keys else {}
        first = dict.fromkeys(built, Run(1000, 2, 0, {})) if alg in QTESLA else None
        results.append(Result(alg, operations, loaded, 333, first))
    used = {
        "lut": limits.lut,
        "ff": min(5000, limits.ff or 5000),
        "dsp": limits.dsp,
        "bram": limits.bram,
    }
    used |= area
    report = synth.Report(preset, "Yosys", **used, delay_ns=3.3, cells={}, critical_path=[], log="")
    return Build(bench.Report(preset, "made-up messages", results, clients), report)


def routed(preset, mhz, seed):
    path = [ecp5.Step(0, "from_q"), ecp5.Step(16, f"seed_{seed}_q")]
    return ecp5.Report(preset, "nextpnr", mhz, {"ff": ecp5.Usage(8, 9)}, 1, path, [], "", seed)


def seeded(preset, clocks):
    return [routed(preset, mhz, seed) for seed, mhz in enumerate(clocks, 1)]


def measured(*changed, **clocks):
    builds = {preset.name: build(preset) for preset in presets.PRESETS}
    builds |= {each.preset.name: each for each in changed}
    cached = build(measurements.WITH_KEY_CACHE, presets.COMPACT.limits, lut=18_450, bram=40.5)
    pairs = zip(measurements.GAINING_FALCON, measurements.WITH_FALCON, strict=True)
    with_falcon = [
        (builds[plain.name], build(both, plain.limits, lut=plain.limits.lut + 1_500))
        for plain, both in pairs
    ]
    clocks = {"compact": (80, 130, 100), "falcon-tiny": (85,), "full": (50,), **clocks}
    routes = [each for name, mhz in clocks.items() for each in seeded(presets.lookup(name), mhz)]
    bare_round = seeded(ecp5.BARE_ROUND, (141, 142, 140))
    return Measurements(
        "Verilator", list(builds.values()), cached, with_falcon, routes, b"<svg/>", bare_round
    )


def row(table, label):
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    return next(cells[1:] for cells in rows if cells[:1] == [label])


def test_only_a_missed_limit_is_marked():
    assert "✗" not in ours.cycles(measured()) + ours.area(measured())
    missed = measured(build(presets.VERIFY_TINY, excess=1, bram=6.5))
    assert row(ours.cycles(missed), "`verify-tiny`") == ["", "", "9,700 / **13,401 ✗** / 22,100"]
    assert row(ours.area(missed), "`verify-tiny`") == ["9,400", "5,000", "4", "**6.5 ✗**", "3.3"]
    assert missed.over_limit() == ["verify-tiny"]


def test_lost_column_is_marked_and_its_winner_is_bold():
    grown = build(presets.VERIFY_NANO, lut=9_900, ff=5_500, dsp=4, bram=7)
    table = comparison.area(measured(grown), signers=False)
    assert row(table, "Beckwith et al., VER-LW") == ["**8,100**", "6,100", "**2**", "**6**"]
    assert row(table, "`verify-tiny`") == ["9,400", "**5,000**", "4", "**6**"]
    assert row(table, "Our best ÷ their best") == ["**1.16 ✗**", "0.82", "**2.00 ✗**", "1.00"]
    assert "`tiny`" not in table and "Gupta" not in table


def test_product_and_second_hand_marks():
    table = comparison.product(measured(), signers=True)
    assert row(table, "`tiny`")[1] == "592 / 867 / 1,017"
    assert row(table, "Gupta et al., 2023 (one attempt)")[0] == "- / - / 883"
    assert row(table, "PALS, 2025 †") and "† read in" in table
    assert "Cortex" not in table and "Cortex" in comparison.cycles(measured(), signers=True)


def test_preset_that_loses_to_its_rival_shows_though_another_wins():
    table = comparison.rivals(measured(build(presets.COMPACT, excess=2920)))
    assert row(table, "Verification, cycles")[0] == "0.76 / **1.10 ✗** / 0.80"


@pytest.mark.parametrize(
    ("change", "missed"),
    [({}, False), ({"ff": 6_101}, True), ({"dsp": 3}, True), ({"excess": 20_100}, True)],
)
def test_budget_is_missed_by_one_resource_or_by_a_tie_in_cycles(change, missed):
    budget = next(each for each in BUDGETS if each.resources.get("ff") == 6_100)
    fitting = {**budget.resources, **change}
    paired = build(budget.build, presets.VERIFY_TINY.limits, **fitting)
    made = measured()._replace(budgets=[(budget, paired)])
    assert made.over_limit() == [budget.build.name] * missed
    assert ("✗" in comparison.budgets(made)) == missed


def test_figures_that_stand_apart():
    longest = "4,209 / 6,109 / 9,959"
    assert row(ours.extremes(measured()), "`compact`") == [
        "333 / 333 / 333",
        longest,
        "77 / 77 / 0",
    ]
    assert row(ours.loaded_cycles(measured()), "Loading the key, once")[0] == "111 / 111 / 111"
    assert row(ours.loaded_cycles(measured()), "With the loaded key")[0] == "222 / 222 / 222"
    assert row(ours.loaded_gain(measured()), "`compact+KeyCache=1`")[2] == "18.92 / 27.48 / 44.82"
    assert row(ours.loaded_area(measured()), "added") == ["+2,950", "+0", "+0", "+20.5", "+0"]


def test_routed_clocks_beside_their_limits_and_the_bare_round():
    table = ours.routed(measured())
    clocks = ["1 / 2 / 3", "80.00 / 130.00 / 100.00", "100.00", "90"]
    assert row(table, "`compact`") == [*clocks, "8", "`from_q` to `seed_3_q`"]
    assert row(table, "`falcon-tiny`")[:4] == ["1", "85.00", "85.00", "85"]
    assert row(table, "`full`")[2:4] == ["50.00", ""]
    assert row(table, "Bare round")[2:4] == ["141.00", ""]
    assert row(table, "The part has")[4] == "9"
    assert "not routed: `fast`, `tiny`, " in table
    assert "✗" not in table and not measured().over_limit()


def test_median_under_its_limit_is_marked_though_one_seed_reaches_it():
    missed = measured(compact=(89.99, 130, 80))
    assert row(ours.routed(missed), "`compact`")[2] == "**89.99 ✗**"
    assert missed.over_limit() == ["compact"]


@pytest.mark.parametrize(("excess", "over"), [(0, []), (1, ["fast"])])
def test_wipe_over_its_limit_is_marked(excess, over):
    limit = presets.FAST.limits.wipe_cycles
    made = measured(build(presets.FAST, wipe=limit + excess), build(presets.TINY, wipe=9_999))
    assert made.over_limit() == over
    table = ours.extremes(made)
    assert row(table, "`fast`")[2].count("✗") == table.count("✗") == 2 * excess
    assert row(table, "limit") == ["", "", str(limit)]


def test_times_leave_out_the_wipe_and_rates_count_it():
    made = measured(build(presets.COMPACT, wipe=800))
    keygen = [presets.COMPACT.limits.cycles[alg.name].keygen for alg in ML_DSA]
    for table, mhz in ((times.routed, 100), (times.estimated, presets.estimated_mhz(3.3))):
        us = " / ".join(f"{cycles / mhz:.1f}" for cycles in keygen)
        rates = " / ".join(f"{1e6 * mhz / (cycles + 800):,.0f}" for cycles in keygen)
        for figure, cell in ((times.microseconds, us), (times.per_second, rates)):
            assert row(table(made, figure=figure), "`compact`")[:3] == [
                "ML-DSA",
                f"{mhz:.1f}",
                cell,
            ]


def test_only_routed_presets_have_routed_times():
    table = times.routed(measured(), figure=times.microseconds)
    names = re.findall(r"`(.*)` *\| (\S+)", table)
    full = [("full", scheme) for scheme in ("ML-DSA", "Falcon", "qTESLA")]
    assert names == [("compact", "ML-DSA"), ("falcon-tiny", "Falcon"), *full]
    assert row(table, "`falcon-tiny`")[2:4] == ["", ""]
    estimates = times.estimated(measured(), figure=times.microseconds)
    assert "`fast`" in estimates and "Estimated MHz" in estimates


def test_falcon_beside_its_limits_and_rivals():
    missed = measured(build(presets.FALCON_FAST, excess=1))
    cycles = ["1,220 / **2,301 ✗**", "1,220 / 2,300", "1,229 / 2,310"]
    assert row(falcon.cycles(missed), "`falcon-fast`") == cycles
    assert row(falcon.cycles(missed), "`compact+Falcon=1`")[:2] == ["4,900 / 11,050", ""]
    assert missed.over_limit() == ["falcon-fast"]
    assert "falcon" in ours.area(missed) and "falcon" not in ours.cycles(missed)
    table = falcon.rivals(measured())
    assert row(table, "`falcon-fast`") == ["1,220 / 2,300", "11,400", "16", "10", "13.9 / 26.2"]
    assert row(table, "Beckwith et al., Falcon VER-HS")[1] == "12,100 / 11,400"
    ratios = ["0.50 / 0.49", "0.94 / 1.00", "**4.00 ✗**", "**5.00 ✗**", "0.47 / 0.49"]
    assert row(table, "Ours ÷ theirs") == ratios


def test_masking_beside_compact_and_the_masked_rivals():
    cost, rivals = masked.cost(measured()), masked.rivals(measured())
    assert row(cost, "Signing, cycles")[2] == "1.71 / 1.61 / 1.49"
    assert row(cost, "LUT") == ["15,500", "38,000", "2.45"]
    assert row(rivals, "Adams Bridge")[1:] == ["- / - / 134,473", "- / - / 0.54"]


def test_what_falcon_adds_and_what_a_client_pays():
    assert row(falcon.added(measured()), "added") == ["+1,500", "+0", "+0", "+0", "+0", ""]
    assert row(falcon.added(measured()), "`verify-tiny+Falcon=1`")[0] == "10,900"
    sizes = falcon.client_bytes(measured())
    assert row(sizes, "Falcon-512") == ["1", "897", "1,794", "600", "2,394"]
    assert row(sizes, "ML-DSA-87") == ["5", "2,592", "5,184", "600", "5,784"]
    table = falcon.client_cycles(measured())
    assert row(table, "`falcon-tiny`") == [
        "Falcon-512",
        "5,000",
        "4,900",
        "9,900",
        "7,700",
        "2",
        "3",
    ]
    assert len(table.splitlines()) == 2 + 2 * 5


def test_qtesla_beside_the_study():
    missed = measured(build(presets.FULL, excess=1))
    table = qtesla.cycles(missed)
    cells = ["1.76M (4)", "1,000 (2)", "17,612,174", "10.0", "17,612.2"]
    assert row(table, "Key generation, qTESLA-II") == cells
    assert row(table, "Verification, qTESLA-V")[0].startswith("**35,352 ✗**")
    assert missed.over_limit() == ["full"]
    assert all("`full`" in each(missed) for each in (ours.cycles, ours.area, falcon.cycles))


def test_each_build_gets_its_own_cycles_and_area(monkeypatch):
    made = measured()
    paired = [(budget, build(budget.build, budget.base.limits)) for budget in BUDGETS]
    loading = build(measurements.FOR_LOADED_KEYS, presets.VERIFY_TINY.limits)
    extra = [made.with_key_cache, loading, *(each for _, each in (*made.with_falcon, *paired))]
    builds = {each.preset.name: each for each in (*made.builds, *extra)}
    monkeypatch.setattr(measurements, "_benchmark", lambda preset, _: builds[preset.name].cycles)
    monkeypatch.setattr(synth, "run", lambda preset: builds[preset.name].area)
    monkeypatch.setattr(ecp5, "run", lambda preset, seed: (preset.name, seed))
    monkeypatch.setattr(ecp5, "bare_round", lambda seed: seed)
    taken = measurements.take(None)
    assert (taken.builds, taken.with_key_cache) == (made.builds, made.with_key_cache)
    assert (taken.with_falcon, taken.budgets) == (made.with_falcon, paired)
    assert taken.for_loaded_keys == loading
    assert taken.routed[:4] == [("compact", 1), ("compact", 2), ("compact", 3), ("tiny", 1)]
    assert dict(taken.routed).keys() == presets.ROUTING.keys()
    assert taken.bare_round == [1, 2, 3]
    assert re.fullmatch(r"Verilator [\d.]+", taken.simulator)
    assert b"ML-DSA-65 signing" in taken.picture


def test_manual_has_every_section():
    assert sorted(re.findall(r"<!-- results: (\S+) -->", MANUAL)) == sorted(page.SECTIONS)


@pytest.mark.parametrize(("excess", "status"), [(0, 0), (1, 1)])
def test_command_rewrites_only_the_marked_sections(tmp_path, monkeypatch, excess, status):
    path = tmp_path / "results.md"
    path.write_text(MANUAL, encoding="utf-8")

    def take(vectors):
        path.write_text(path.read_text(encoding="utf-8") + "Edited.", encoding="utf-8")
        return measured(build(presets.FAST, excess=excess))

    monkeypatch.setattr(measurements, "take", take)
    for _ in range(2):
        assert cli.main(["results", "--out", str(path)]) == status
    text, empty = path.read_text(encoding="utf-8"), dict.fromkeys(page.SECTIONS, "")
    assert markdown.fill(text, empty) == markdown.fill(MANUAL, empty) + "Edited.Edited."
    assert text.count("made-up messages") == 1
    assert "(results-timeline.svg)" in text
    assert (tmp_path / "results-timeline.svg").read_bytes() == b"<svg/>"


def test_new_page_has_every_section(tmp_path, monkeypatch):
    monkeypatch.setattr(measurements, "take", lambda vectors: measured())
    page.update(str(tmp_path / "new.md"), None)
    assert (tmp_path / "new.md").read_text(encoding="utf-8").count("<!-- end") == len(page.SECTIONS)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.md": b"My notes"}, "has no marker"),
        ({"a.md": b"\xff"}, "not UTF-8"),
        ({"a.md": b"<!-- results: speed --><!-- end -->"}, "unknown section 'speed'"),
        ({"a.md": b"<!-- results: area --> prose <!-- results: ecp5 --><!-- end -->"}, "lacks its"),
        ({"a-timeline.svg": b"My drawing"}, "is not this page's picture"),
    ],
)
def test_other_files_are_refused_before_any_work(tmp_path, monkeypatch, capsys, files, cause):
    monkeypatch.delattr(measurements, "take")
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert cli.main(["results", "--out", str(tmp_path / "a.md")]) == 2
    assert cause in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files
