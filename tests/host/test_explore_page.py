"""The explorer's page, in Chromium."""

import json
import random
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from signet.cli import parser
from signet.measure.explore import page as pages
from signet.measure.explore import results, settings
from signet.measure.explore.points import LEVELS
from signet.measure.explore.query import COSTS, LIMITED, PARTS, Query
from signet.measure.explore.report import Report
from signet.measure.explore.results import Result
from signet.measure.explore.space import Build
from tests.command_line import run
from tests.host.test_explore import NUMBERS, REFUSED_NUMBERS, made_up_results, with_routed_clocks

MARKUP = "</script><!--<img src=x onerror=\"throw 'ran'\"> $page {mhz}"
# The shipped clocks may all be missing, or all on one side of those that the queries give.
CLOCKS = {"compact": (91, 104.25, 100), "tiny": (61.37, 88), "falcon-tiny": (95.5,), "full": (70,)}
SHIPPED = with_routed_clocks(results.read(str(results.SHIPPED)), CLOCKS)
QUERIES = 100

# One call for each query: a call for each control would take minutes.
SET_CONTROLS = """({boxes, fields}) => {
  const change = (control) => control.dispatchEvent(new Event("input", {bubbles: true}));
  for (const box of document.querySelectorAll("#algorithms input, #operations input")) {
    box.checked = boxes.includes(box.value);
  }
  for (const [id, value] of Object.entries(fields)) document.getElementById(id).value = value;
  change(document.getElementById("level"));
}"""
READ_ANSWER = """() => {
  const text = (selector) => [...document.querySelectorAll(selector)]
    .filter((each) => each.checkVisibility()).map((each) => each.textContent);
  const rows = [...document.querySelectorAll("#front tbody tr")];
  const plotted = (name) => document.getElementById("plot").data.find((each) => each.name === name);
  return {
    verdict: text("#verdict")[0], export: text("#export"), command: text("#command")[0],
    notes: [...text("#method"), ...text("#warnings li")],
    rows: rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
    front: [plotted("front").x, plotted("front").y], best: plotted("best").x,
  };
}"""


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, tmp_path, monkeypatch):
    """Opens a query's page, which must raise no error and fetch nothing."""
    # Hashing the RTL for each build of each query would take most of the time.
    monkeypatch.setattr(Result, "stale", property(lambda result: result.build.is_ntt))
    monkeypatch.setattr(results, "cached", lambda *_, **__: None)
    monkeypatch.setattr(results, "SHIPPED", tmp_path / "standard.json")
    results.SHIPPED.write_bytes(results.encode(SHIPPED))
    path = tmp_path / "index.html"
    page, errors, fetched = browser.new_page(offline=True), [], []
    page.set_default_timeout(300_000)
    page.on("pageerror", errors.append)
    page.on("request", lambda request: fetched.append(request.url))

    def open_page(query, measured=SHIPPED):
        path.write_bytes(pages.write(Report(query, measured)))
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert errors == []
    assert {url for url in fetched if not url.startswith("blob:")} == {path.as_uri()}


def listed(page, source):
    rows = [row.split("\t") for row in page.locator("tbody tr").all_inner_texts()]
    return [row[0] for row in rows if row[-1] == source]


def query_of(words):
    args = vars(parser.build().parse_args(words.split()))
    given = {name: args[name] for name in Query.__struct_fields__ if args[name] is not None}
    return settings.load(None, given)[0]


def assert_agrees(page, words, folder):
    """The page shows what the command prints."""
    shown, query = page.evaluate(READ_ANSWER), query_of(words)
    result = run(folder, words)
    paragraphs = result.out.rstrip().split("\n\n")
    if result.status == 0:
        *_, table, notes, verdict, export = paragraphs
        assert shown["export"] == [export.strip()], words
    elif "build has that" in result.out:
        *_, verdict, notes = paragraphs
        table = ""
    else:
        *_, verdict, table, notes = paragraphs
    assert bool(shown["export"]) == (result.status == 0), words
    assert shown["verdict"].startswith(verdict), words
    assert " ".join(shown["notes"]) == notes.replace("\n", " "), words

    printed = [line.replace(" (stale)", "").split() for line in table.splitlines()[2:]]
    rows = [row[: 2 if query.level else 1] + row[3:-2] for row in shown["rows"]]
    assert rows == printed, words
    clock = "yours" if query.mhz else "routed" if query.routed else "estimated"
    assert all(row[-2] == clock for row in shown["rows"])

    answer = Report(query, SHIPPED).answer
    assert shown["front"] == [[p.lut for p in answer.front], [p.us for p in answer.front]], words
    assert shown["best"] == [p.lut for p in answer.front if p is answer.recommendation], words
    again = query_of(shown["command"].removeprefix("signet "))
    for part in ("algorithms", "limits", "mhz", "goal", "part", "masked"):
        assert getattr(again, part) == getattr(query, part), words
    assert set(again.operations) == set(query.operations), words
    return verdict


def random_options(draw):
    """Limits are near the figures of real builds, and often exactly on them."""
    mhz = draw.choice([None, None, 62.5, 100, 200, 250])
    part, alg = draw.choice(list(PARTS)), draw.choice(list(LEVELS))
    on_part, anywhere = (
        [point for point in Report(query, SHIPPED).ours if point.alg == alg]
        for query in (Query(mhz=mhz, part=part), Query())
    )
    own = on_part or anywhere
    options = {"level": draw.randint(1, 5)} if draw.random() < 0.3 else {"alg": alg}
    operations = {draw.choice(own).operation for _ in range(draw.choice([1, 1, 2, 3]))}
    options["operation"] = ",".join(sorted(operations))
    for figure in draw.sample(list(LIMITED), draw.choice([0, 1, 1, 2, 3, 6])):
        limit = getattr(draw.choice(own), figure) * draw.choice([1, 1, 1, 1, 0.5, 2, 4, 0])
        options[f"max-{figure}"] = str(limit)
    options |= {"part": part, "mhz": mhz, "minimize": draw.choice([None, None, None, *COSTS])}
    return {name: value for name, value in options.items() if value}


def test_page_answers_each_query_as_the_command_does(opened, tmp_path, seed):
    page, draw, verdicts = opened(Query(max_dsp=4, mhz=50)), random.Random(seed), set()
    for _ in range(QUERIES):
        options = random_options(draw)
        fields = {figure: options.get(f"max-{figure}", "") for figure in LIMITED}
        fields |= {name: options.get(name, "") for name in ("level", "part", "mhz", "minimize")}
        boxes = [options.get("alg"), *options["operation"].split(",")]
        page.evaluate(SET_CONTROLS, {"boxes": boxes, "fields": fields})
        words = " ".join(f"--{name} {value}" for name, value in options.items())
        verdicts.add(assert_agrees(page, f"explore {words}", tmp_path))
    assert len(verdicts) >= len(COSTS) + 1  # Every goal, and a query that nothing fits.


def test_page_offers_only_masked_builds_until_told_otherwise(opened, tmp_path):
    page = opened(query_of("explore --masked --operation sign"))
    assert_agrees(page, "explore --masked --operation sign", tmp_path)
    page.uncheck("#masked")
    assert_agrees(page, "explore --operation sign", tmp_path)


def test_page_opens_with_the_query_and_follows_each_control(opened, tmp_path):
    limits = "--max-cycles 90k --max-ff 20k --max-dsp 12 --max-bram 23.5 --max-lut 16000.125"
    page = opened(query_of(f"explore --level 3 {limits} --mhz 62.5 --minimize time --part ecp5"))

    def agrees(words):
        assert_agrees(page, f"explore {limits} {words}", tmp_path)

    agrees("--level 3 --mhz 62.5 --minimize time --part ecp5")
    ticked = page.locator("#algorithms label:has(:checked)")
    expect(ticked).to_have_text(["ML-DSA-65", "ML-DSA-87", "Falcon-1024"])
    page.fill("#mhz", "")
    agrees("--level 3 --minimize time --part ecp5")
    page.select_option("#part", "xc7")
    agrees("--level 3 --minimize time")
    page.select_option("#minimize", "")
    agrees("--level 3")
    page.select_option("#level", "5")
    agrees("--level 5")
    page.get_by_label("Falcon-1024").uncheck()
    agrees("--alg ML-DSA-87")
    page.get_by_label("sign", exact=True).check()
    agrees("--alg ML-DSA-87 --operation sign,verify")
    page.locator("#us").press_sequentially("12")
    agrees("--alg ML-DSA-87 --operation sign,verify --max-us 12")
    page.get_by_label("forward").check()
    agrees("--alg ML-DSA-87 --operation sign,verify,forward --max-us 12")

    page.get_by_label("qTESLA-V").check()
    expect(page.locator("#warnings")).to_contain_text("withdrew")
    expect(page.locator("#command")).to_be_hidden()
    page.get_by_label("qTESLA-V").uncheck()
    page.get_by_label("ML-DSA-87").uncheck()
    expect(page.locator("#verdict")).to_have_text("Tick an algorithm.")


def test_fields_read_numbers_as_the_command_does(opened, tmp_path):
    page = opened(Query(), made_up_results())
    for option, text, value in NUMBERS:
        page.fill(field := f"#{option.removeprefix('max-')}", text)
        assert float(page.text_content("#command").split()[-1]) == value
        page.fill(field, "")
    for option, text, _ in REFUSED_NUMBERS:
        page.fill(field := f"#{option.removeprefix('max-')}", text)
        cause = page.text_content("#verdict").partition(": ")[2].removesuffix(".")
        assert f"--{option}: {cause} (see" in run(tmp_path, f"explore --{option}={text}").err
        assert not page.is_visible("#export") and not page.locator("tbody tr").count()
        page.fill(field, "")


def test_selecting_and_copying(opened):
    page = opened(Query(max_us=101), made_up_results())
    expect(page.locator("#verdict")).to_contain_text("9,000 LUT, 100.0 µs (estimated)")
    assert listed(page, "measured") == ["verify-tiny", "compact", "fast", "tiny"]
    assert "Beckwith et al., VER-HS" in listed(page, "published")
    page.get_by_label("Published designs").uncheck()
    page.fill("#lut", "10000")
    assert (listed(page, "measured"), listed(page, "published")) == (["verify-tiny"], [])

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#export + button")
    expect(page.locator("#export + button")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "signet export --preset verify-tiny --out core"

    page.locator(".scatterlayer .trace").first.locator(".point").last.click(force=True)
    expect(page.locator("#selected")).to_contain_text("over your limit on LUT")
    expect(page.locator("#selected-export")).to_have_text("signet export --preset fast --out core")
    expect(page.locator("#export")).to_have_text(copied)
    page.get_by_label("Security level as a third axis").check()
    expect(page.locator("#selection")).to_be_hidden()
    expect(page.locator(".gl-container canvas").first).to_be_attached()


def test_text_stays_text_and_nothing_leaves_the_page(opened):
    measured = [*made_up_results(), Result(Build("full"), "0", failure=MARKUP, tools=MARKUP)]
    page = opened(Query(), measured)
    expect(page.locator("#warnings")).to_have_text(f"FAILED full: {MARKUP}")
    expect(page.locator("#method")).to_contain_text(MARKUP)
    assert page.locator("img, a[href]").count() == 0
    buttons = page.locator(".modebar-btn").evaluate_all("all => all.map((b) => b.dataset.title)")
    assert "Zoom" in buttons and not re.search("share|cloud|plotly", json.dumps(buttons), re.I)


def test_narrow_window(opened):
    page = opened(Query(level=1))
    page.set_viewport_size({"width": 380, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 380")
    assert page.locator(".nsewdrag").bounding_box()["width"] > 250
