"""`signet explore` on given results: queries, files and refusals. Nothing here is measured."""

import csv
import json
import random

import msgspec
import pytest

from signet.measure.explore import results, space
from signet.measure.explore.points import Point
from signet.measure.explore.query import pareto_front
from signet.measure.explore.results import Area, Result, Routed, Timing
from signet.measure.explore.space import Build
from signet.spec import presets
from tests.command_line import refuse, run, succeed

ONLY = "explore --only --results made-up.json"
# It makes the estimated clock 200 MHz.
DELAY_NS = 5 / presets.PERIOD_PER_DELAY

NUMBERS = [
    ("max-lut", "14,000", 14_000),
    ("max-lut", "9,204", 9_204),
    ("max-ff", "14_500", 14_500),
    ("max-lut", "14.125K", 14_125),
    ("max-cycles", "38,432.5", 38_432.5),
    ("max-dsp", "0", 0),
    ("max-us", "0.125", 0.125),
    ("max-us", "1.125", 1.125),
    ("max-us", "14,000", 14_000),
    ("max-us", "1,125.0", 1_125),
    ("max-us", "1,125,000", 1_125_000),
    ("mhz", "62.500", 62.5),
]
REFUSED_NUMBERS = [
    ("max-us", "0,125", "'0,125' could mean 125 or 0.125"),
    ("max-us", "1,125", "'1,125' could mean 1125 or 1.125"),
    ("max-bram", "23,500", "'23,500' could mean 23500 or 23.5"),
    ("mhz", "62,500", "'62,500' could mean 62500 or 62.5"),
    ("max-lut", "14.000", "'14.000' could mean 14000 or 14"),
    ("max-cycles", "1,500k", "'1,500k' could mean 1500k or 1.5k"),
    ("max-dsp", "0,125", "such as 0.125, 14000 or 14k, not '0,125'"),
    *[
        ("max-us", text, f"not '{text}'")
        for text in ("1,5", "0_125", "1.000,5", "nan", "inf", "-5")
    ],
    ("max-ff", "9" * 400, "must be from 0 to"),
    ("mhz", "0", "must be from 0.001 to 100000, not '0'"),
]


def made_up(preset, lut, verify, sign=None, dsp=4, **params):
    build = Build(preset, params)
    timings = {"verify": Timing(verify)} | ({"sign": Timing(sign, 1000)} if sign else {})
    area = Area(lut, 1000, dsp, 2.5, DELAY_NS)
    return Result(build, build.rtl_hash(), area=area, timings={"ML-DSA-65": timings})


def made_up_results():
    falcon = made_up("falcon-tiny", 5_000, 1)
    falcon.timings = {"Falcon-512": {"verify": Timing(100)}, "Falcon-1024": {"verify": Timing(400)}}
    return [
        made_up("verify-tiny", 8_000, 30_000, NttStages=1),
        made_up("verify-tiny", 9_000, 20_000),
        made_up("tiny", 11_000, 20_000, 99_000),
        made_up("compact", 15_000, 6_000, 39_000, dsp=12),
        made_up("fast", 50_000, 2_000, 9_000, dsp=64),
        falcon,
    ]


def with_routed_clocks(measured, clocks):
    """`clocks` has the MHz of each seed, by the name of a build."""
    routed = {
        name: Routed("a router", dict(enumerate(mhz, 1)), {1: 120}) for name, mhz in clocks.items()
    }
    return [msgspec.structs.replace(each, routed=routed.get(each.build.name)) for each in measured]


@pytest.fixture
def folder(tmp_path, tmp_path_factory, monkeypatch):
    # The made-up results name the shipped designs, and would take over their clocks.
    shipped = tmp_path_factory.mktemp("shipped") / "standard.json"
    shipped.write_bytes(results.encode(with_routed_clocks(results.read(str(results.SHIPPED)), {})))
    monkeypatch.setattr(results, "SHIPPED", shipped)
    (tmp_path / "made-up.json").write_bytes(results.encode(made_up_results()))
    return tmp_path


@pytest.fixture
def routed(folder):
    clocks = {"compact": (60, 130, 100), "verify-tiny": (80,)}
    measured = with_routed_clocks(made_up_results(), clocks)
    (folder / "made-up.json").write_bytes(results.encode(measured))
    return folder


def ask(folder, words):
    return json.loads(run(folder, f"{ONLY} --json {words}").out)


def designs(points):
    return [point["design"] for point in points]


@pytest.mark.parametrize(
    ("words", "best"),
    [
        ("--max-us 100.01 --max-lut 14,000", "verify-tiny"),
        ("--max-us 99.99", "compact"),
        ("--max-us 100 --mhz 300", "verify-tiny+NttStages=1"),
        ("--max-cycles 6k", "compact"),
        ("--max-lut 20k", "compact"),
        ("--max-dsp 11", "verify-tiny"),
        ("--max-lut 20k --minimize AREA", "verify-tiny+NttStages=1"),
        ("", "compact"),
        ("--operation sign --minimize area", "tiny"),
        ("--operation verify,SIGN --max-us 200 --alg ml-dsa-65", "compact"),
        ("--level 3 --minimize area", "falcon-tiny"),
    ],
)
def test_recommendation(folder, words, best):
    assert ask(folder, words)["recommendation"]["design"] == best


def test_protection_leaves_only_masked_builds(folder):
    masked = made_up("masked", 35_000, 6_000, sign=49_000)
    (folder / "made-up.json").write_bytes(results.encode([*made_up_results(), masked]))
    assert ask(folder, "--operation sign")["recommendation"]["design"] != "masked"
    assert ask(folder, "--operation sign --masked")["recommendation"]["design"] == "masked"
    too_small = run(folder, f"{ONLY} --operation sign --masked --max-lut 20k --json")
    assert json.loads(too_small.out)["recommendation"] is None


@pytest.mark.parametrize(
    ("lut", "best"), [(8_950, "verify-tiny"), (8_800, "verify-tiny+KeyCache=1")]
)
def test_a_few_luts_do_not_outweigh_block_ram(folder, lut, best):
    cached = made_up("verify-tiny", lut, 21_000, KeyCache=1)
    cached.area.bram = 23.5
    (folder / "made-up.json").write_bytes(results.encode([*made_up_results(), cached]))
    assert ask(folder, "--max-us 120")["recommendation"]["design"] == best


@pytest.mark.parametrize(("alg", "prefix"), [("ML-DSA-65", ""), ("qTESLA-I", "qtesla-")])
def test_classic_variants_are_the_schemes_own(tmp_path, alg, prefix):
    table = succeed(tmp_path, f"explore --alg {alg} --operation sign").out.split("\n\n")[2]
    names = [line.split()[0] for line in table.splitlines()[2:]]
    assert names == [prefix + variant for variant in ("baseline", "unrolled", "pipelined")]


@pytest.mark.parametrize(("option", "text", "value"), NUMBERS)
def test_numbers_as_people_write_them(folder, option, text, value):
    assert ask(folder, f"--{option} {text}")["query"][option.replace("-", "_")] == value


@pytest.mark.parametrize(("option", "text", "cause"), REFUSED_NUMBERS, ids=lambda text: text[:10])
def test_unclear_numbers_are_refused(folder, option, text, cause):
    refuse(folder, f"{ONLY} --{option} {text}", cause=cause)


def test_each_time_says_whose_clock_it_is_at(folder):
    for words, ours in (("", "estimated"), ("--mhz 100", "given")):
        clocks = {point["source"]: point["clock"] for point in ask(folder, words)["points"]}
        assert clocks == {"measured": ours, "published": "published"}


def test_text_from_a_file_of_results_stays_text(folder):
    result = made_up("tiny", 1, 1)
    result.tools = "Yosys\x1b[2J"
    document = results.encode([result])
    (folder / "made-up.json").write_bytes(document)
    assert "by Yosys\\x1b[2J." in succeed(folder, ONLY).out
    for build in (b'"tiny; true"', b'"tiny", "params": {"$(true)": 1}'):
        (folder / "made-up.json").write_bytes(document.replace(b'"tiny"', build))
        refuse(folder, ONLY, cause="unknown p")


def test_level_leaves_out_weaker_algorithms(folder):
    assert [point["alg"] for point in ask(folder, "--level 2")["front"]] == ["Falcon-1024"]


def test_front_leaves_out_a_larger_build_that_is_no_faster(folder):
    front = ["verify-tiny+NttStages=1", "verify-tiny", "compact", "fast"]
    assert designs(ask(folder, "")["front"]) == front


def test_front_is_every_point_that_no_other_beats(seed):
    draw = random.Random(seed).randint
    for _ in range(200):
        figures = {(draw(1, 9), draw(1, 9)) for _ in range(draw(0, 12))}
        points = [Point("", "measured", "", "", us, 1, lut, 0, 0, 0) for lut, us in figures]
        unbeaten = [a for a in figures if sum(b[0] <= a[0] and b[1] <= a[1] for b in figures) == 1]
        assert [(point.lut, point.us) for point in pareto_front(points)] == sorted(unbeaten)


def test_derived_figures(folder):
    point = ask(folder, "--operation sign --max-lut 15000")["recommendation"]
    assert (point["mhz"], point["us"], point["lut_ms"]) == (200, 195, 2925)
    assert point["ops_per_s_per_lut"] == pytest.approx(5000 / 15_000)


def test_recommended_line_exports_that_build(folder):
    line = succeed(folder, f"{ONLY} --minimize area").out.splitlines()[-1].strip()
    assert line == "signet export --preset verify-tiny --param NttStages=1 --out core"
    succeed(folder, line.removeprefix("signet "))
    assert "NttStages = 1," in (folder / "core/core/signet_engine.sv").read_text()


def test_line_of_an_ntt_core_exports_it(tmp_path):
    succeed(tmp_path, Build("ntt", {"Butterflies": 8}).export.removeprefix("signet "))
    listed = (tmp_path / "core/signet_flex_ntt.f").read_text().split()
    assert any("Butterflies = 8," in (tmp_path / "core" / name).read_text() for name in listed)


def test_nothing_fits(folder):
    words = "--max-us 50 --max-lut 12000"
    assert designs(ask(folder, words)["nearest"]) == ["compact", "verify-tiny", "tiny"]
    result = run(folder, f"{ONLY} {words}")
    assert result.status == 1
    assert "NOTHING FITS" in result.out and "!15,000" in result.out and "export" not in result.out
    assert "no measured build" in run(folder, f"{ONLY} --operation keygen").out
    assert designs(ask(folder, "--max-dsp 0")["nearest"])[0].startswith("verify-tiny")


def test_clock_beyond_the_estimate_is_noted(folder):
    assert "estimated to reach only 200 MHz" in succeed(folder, f"{ONLY} --mhz 250").out
    assert "reach only" not in succeed(folder, f"{ONLY} --mhz 150").out


def test_routed_clock_counts_only_on_its_part(routed):
    best = ask(routed, "--part ECP5")["recommendation"]
    assert [best[key] for key in ("design", "clock", "mhz", "us")] == ["compact", "routed", 100, 60]
    assert best["lut"] == 15_000
    assert ask(routed, "")["recommendation"]["mhz"] == 200
    assert ask(routed, "--part XC7")["points"] == ask(routed, "")["points"]
    (routed / "q.toml").write_text('Part = "Ecp5"')
    assert ask(routed, "--config q.toml")["recommendation"] == best
    assert ask(routed, "--config q.toml --part xc7")["recommendation"]["clock"] == "estimated"


def test_builds_without_a_routed_clock_are_left_out_and_counted(routed):
    out = succeed(routed, f"{ONLY} --part ecp5 --out out").out
    assert "left out (3 here)" in out and "by a router" in out and "Artix" not in out
    rows = csv.DictReader((routed / "out/results.csv").read_text("utf-8").splitlines())
    ours = {(row["design"], row["clock"]) for row in rows if row["source"] == "measured"}
    assert ours == {("compact", "routed"), ("verify-tiny", "routed")}
    assert "routed on an ECP5" in (routed / "out/pareto.svg").read_text("utf-8")
    kept, given = (results.read(str(routed / at)) for at in ("out/results.json", "made-up.json"))
    assert kept == given
    result = run(routed, f"{ONLY} --part ecp5 --alg Falcon-512")
    assert result.status == 1 and "no routed build has that" in result.out


def test_files_are_written_though_no_point_is_left(routed):
    assert run(routed, f"{ONLY} --part ecp5 --alg qTESLA-I --out out").status == 1
    assert "qTESLA-I" in (routed / "out/pareto.svg").read_text("utf-8")


def test_given_clock_is_held_against_the_routed_one(routed):
    def said(words):
        return succeed(routed, f"{ONLY} --part ecp5 {words}").out

    assert "compact reaches only 100 MHz, routed" in said("--mhz 100.5")
    assert not [word for word in ("only", "left out", "not routed") if word in said("--mhz 100")]
    assert "fast was not routed" in said("--mhz 50 --minimize time")
    assert ask(routed, "--part ecp5 --mhz 50")["recommendation"]["clock"] == "given"


@pytest.mark.parametrize(("rtl_hash", "mhz"), [(Build("tiny").rtl_hash(), 70), ("other", None)])
def test_later_result_takes_over_the_clock_of_the_same_design(folder, rtl_hash, mhz):
    (first,) = with_routed_clocks([made_up("tiny", 1, 1)], {"tiny": (70,)})
    first.rtl_hash = rtl_hash
    (folder / "made-up.json").write_bytes(results.encode([first, made_up("tiny", 2, 2)]))
    best = ask(folder, "--part ecp5")["recommendation"]
    assert (best and (best["lut"], best["mhz"])) == (mhz and (2, mhz))


@pytest.mark.parametrize("clocks", [(), (0,), (90, -1)])
def test_routed_clock_that_is_no_clock_is_refused(folder, clocks):
    measured = with_routed_clocks(made_up_results(), {"tiny": clocks})
    (folder / "made-up.json").write_bytes(results.encode(measured))
    refuse(folder, ONLY, cause="routed.mhz")


def test_stale_results_say_so(folder):
    assert "stale" not in succeed(folder, ONLY).out.lower()
    old = [msgspec.structs.replace(made_up("tiny", 1, 1, MaxAttempts=7), rtl_hash="other")]
    (folder / "made-up.json").write_bytes(results.encode(old))
    assert "STALE: 1 of the results" in succeed(folder, ONLY).out
    assert ask(folder, "")["recommendation"]["source"] == "stale"


def test_stale_result_gives_way_to_a_current_one(folder):
    old = msgspec.structs.replace(made_up("tiny", 1, 1), rtl_hash="other")
    (folder / "made-up.json").write_bytes(results.encode([made_up("tiny", 2, 2), old]))
    assert ask(folder, "")["recommendation"]["lut"] == 2


def test_toml_file_as_an_editor_saves_it(folder):
    text = '\ufeffAlg = "ml-dsa-65"\r\noperation = "Sign"\r\nmax-us = 200\r\nMAX_LUT = 14_000\r\n'
    (folder / "q.toml").write_bytes(text.encode())
    assert ask(folder, "--config q.toml")["recommendation"] is None
    assert ask(folder, "--config q.toml --max-lut 15000")["recommendation"]["design"] == "compact"
    assert ask(folder, "--config q.toml --level 3")["query"]["level"] == 3


def test_files(folder):
    succeed(folder, f"{ONLY} --out out")
    rows = list(csv.DictReader((folder / "out/results.csv").open(encoding="utf-8")))
    assert {row["source"] for row in rows} == {"measured", "published"}
    assert len(rows) == len(json.loads((folder / "out/results.json").read_bytes())["points"])
    assert results.read(str(folder / "out/results.json")) == made_up_results()
    assert "Published" in (folder / "out/pareto.svg").read_text("utf-8")
    refuse(folder, f"{ONLY} --out out", cause="--force")
    succeed(folder, "explore --only --results out/results.json --out out --force")


def test_version_1_opens(tmp_path):
    (tmp_path / "1.json").write_text(
        """{"format": "signet-explore", "version": 1, "builds": [{
            "build": {"preset": "tiny", "params": {"MaxAttempts": 9}, "variant": "baseline"},
            "rtl_hash": "0", "tools": "t", "known_answers": 3, "public_vectors": true,
            "area": {"lut": 1, "ff": 2, "dsp": 3, "bram": 4.5, "delay_ns": 3.0},
            "timings": {"ML-DSA-44": {"sign": {"cycles": 5.5, "wipe_cycles": 6}}}}]}"""
    )
    build = Build("tiny", {"MaxAttempts": 9}, "baseline")
    figures = Area(1, 2, 3, 4.5, 3), {"ML-DSA-44": {"sign": Timing(5.5, 6)}}
    assert results.read(str(tmp_path / "1.json")) == [
        Result(build, "0", None, "t", 3, True, *figures)
    ]


def test_sweep_is_every_combination():
    names = [b.name for b in space.sweep("TINY", {"Lanes": [2, 4], "KeyCache": [0, 1]})]
    wide = "tiny+Lanes=4+MacMultipliers=4"
    assert names == ["tiny", "tiny+KeyCache=1", wide, f"{wide}+KeyCache=1"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--alg RSA", "choose from ML-DSA-44"),
        ("--alg Falcon-512 --level 3", "not both"),
        ("--level 6", "level"),
        ("--operation encrypt", "encrypt"),
        ("--minimize cost", "cost"),
        ("--part ice40", "choose from xc7, ecp5"),
        ("--sweep MaxAttempts=1,000", "write 1,000 as 1000"),
        ("--sweep Lanes", "Lanes=2,4"),
        ("--sweep Wheels=4", "unknown parameter"),
        ("--sweep Butterflies=2 --sweep Lanes=2", "sweep it alone"),
        ("--sweep MaxAttempts=" + ",".join(map(str, range(257))), "the limit is 256"),
        ("--preset huge", "unknown preset"),
        ("--jobs 0", "at least 1"),
        ("--config absent.toml", "cannot read"),
        ("--measure --sweep MaxAttempts=77 --vectors .", "has no mldsa-benchmark"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_options(folder, words, cause):
    refuse(folder, f"{ONLY} --out out {words}", cause=cause)


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        ("--config", "max_luts = 1", "max_luts"),
        ("--config", 'max_lut = "many"', "max_lut"),
        ("--config", "max_lut = -1", "max_lut"),
        ("--config", "max_us = nan", "max_us"),
        ("--config", "part = 5", "unknown part"),
        ("--config", "mhz = 1\nMHz = 2", "twice"),
        ("--config", "alg = ML-DSA-65", "line 1"),
        ("--config", "sweep = 4", "table"),
        ("--config", "sweep.Lanes = []", "no value"),
        ("--config", 'sweep.Lanes = ["two"]', "integer"),
        ("--config", "#" * 70_000, "the limit"),
        ("--results", "[]", "not a file of results"),
        ("--results", '{"format": "signet-explore", "version": 2}', "version 2"),
        ("--results", '{"format": "signet-explore", "version": 1, "builds": [{}]}', "build"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_files(tmp_path, option, text, cause):
    (tmp_path / "file").write_text(text)
    refuse(tmp_path, f"explore {option} file --out out", cause=cause)
