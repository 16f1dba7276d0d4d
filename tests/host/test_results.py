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
from signet.measure.results import (
    comparison,
    falcon,
    markdown,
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
        loaded = {"sign": Loaded(counted(111), counted(222))} if preset.loads_keys else {}
        first = dict.fromkeys(built, Run(1000, 2, 0, {})) if alg in QTESLA else None
        results.append(Result(alg, operations, loaded, 333, first))
    used = {"lut": limits.lut, "ff": 5000, "dsp": limits.dsp, "bram": limits.bram, **area}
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
    assert row(ours.cycles(missed), "`verify-tiny`") == ["", "", "11,300 / **16,801 ✗** / 24,000"]
    assert row(ours.area(missed), "`verify-tiny`") == ["9,500", "5,000", "4", "**6.5 ✗**", "3.3"]
    assert missed.over_limit() == ["verify-tiny"]


def test_lost_column_is_marked_and_its_winner_is_bold():
    table = comparison.area(measured(), signers=False)
    assert row(table, "Beckwith et al., VER-LW") == ["**8,100**", "6,100", "**2**", "**6**"]
    assert row(table, "`verify-tiny`") == ["9,500", "**5,000**", "4", "**6**"]
    assert row(table, "Our best ÷ their best") == ["**1.17 ✗**", "0.82", "**2.00 ✗**", "1.00"]
    assert "`tiny`" not in table and "Gupta" not in table


def test_product_and_second_hand_marks():
    table = comparison.product(measured(), signers=True)
    assert row(table, "`tiny`")[1] == "810 / 1,350 / 1,526"
    assert row(table, "Gupta et al., 2023 (one attempt)")[0] == "- / - / 883"
    assert row(table, "PALS, 2025 †") and "† read in" in table
    assert "Cortex" not in table and "Cortex" in comparison.cycles(measured(), signers=True)


def test_preset_that_loses_to_its_rival_shows_though_another_wins():
    table = comparison.rivals(measured(build(presets.COMPACT, excess=820)))
    assert row(table, "Verification, cycles")[0] == "1.00 / **1.10 ✗** / 1.00"


def test_figures_that_stand_apart():
    longest = "5,509 / 8,209 / 12,409"
    assert row(ours.extremes(measured()), "`compact`") == [
        "333 / 333 / 333",
        longest,
        "77 / 77 / 0",
    ]
    assert row(ours.loaded_cycles(measured()), "Loading the key, once")[0] == "111 / 111 / 111"
    assert row(ours.loaded_cycles(measured()), "With the loaded key")[0] == "222 / 222 / 222"
    assert row(ours.loaded_area(measured()), "added") == ["+450", "+0", "+0", "+16.5", "+0"]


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
    cycles = ["1,220 / **2,361 ✗**", "1,220 / 2,360", "1,229 / 2,370"]
    assert row(falcon.cycles(missed), "`falcon-fast`") == cycles
    assert row(falcon.cycles(missed), "`compact+Falcon=1`")[:2] == ["5,400 / 11,500", ""]
    assert missed.over_limit() == ["falcon-fast"]
    assert "falcon" in ours.area(missed) and "falcon" not in ours.cycles(missed)
    table = falcon.rivals(measured())
    assert row(table, "`falcon-fast`") == ["1,220 / 2,360", "13,500", "16", "12", "16.5 / 31.9"]
    assert row(table, "Beckwith et al., Falcon VER-HS")[1] == "12,100 / 11,400"
    ratios = ["0.50 / 0.50", "**1.12 ✗** / **1.18 ✗**", "**4.00 ✗**", "**6.00 ✗**", "0.56 / 0.59"]
    assert row(table, "Ours ÷ theirs") == ratios


def test_what_falcon_adds_and_what_a_client_pays():
    assert row(falcon.added(measured()), "added") == ["+1,500", "+0", "+0", "+0", "+0", ""]
    assert row(falcon.added(measured()), "`verify-tiny+Falcon=1`")[0] == "11,000"
    sizes = falcon.client_bytes(measured())
    assert row(sizes, "Falcon-512") == ["1", "897", "1,794", "600", "2,394"]
    assert row(sizes, "ML-DSA-87") == ["5", "2,592", "5,184", "600", "5,784"]
    table = falcon.client_cycles(measured())
    assert row(table, "`falcon-tiny`") == [
        "Falcon-512",
        "5,500",
        "5,400",
        "10,900",
        "8,200",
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
    extra = [made.with_key_cache, *(both for _, both in made.with_falcon)]
    builds = {each.preset.name: each for each in (*made.builds, *extra)}
    monkeypatch.setattr(measurements, "_benchmark", lambda preset, _: builds[preset.name].cycles)
    monkeypatch.setattr(synth, "run", lambda preset: builds[preset.name].area)
    monkeypatch.setattr(ecp5, "run", lambda preset, seed: (preset.name, seed))
    monkeypatch.setattr(ecp5, "bare_round", lambda seed: seed)
    taken = measurements.take(None)
    assert (taken.builds, taken.with_key_cache) == (made.builds, made.with_key_cache)
    assert taken.with_falcon == made.with_falcon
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
