"""The explorer's page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from test_explore import made_up_results

from signet.explore import page as pages
from signet.explore.query import Query
from signet.explore.report import Report
from signet.explore.results import Result
from signet.explore.space import Build

MARKUP = "</script><img src=x onerror=\"throw 'ran'\">"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, tmp_path):
    failed = Result(Build("full"), "0", failure=MARKUP)
    path = tmp_path / "index.html"
    path.write_bytes(pages.write(Report(Query(max_us=101), [*made_up_results(), failed])))
    page, errors, fetched = browser.new_page(offline=True), [], []
    page.set_default_timeout(300_000)
    page.on("pageerror", errors.append)
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(path.as_uri())
    yield page
    assert errors == []
    assert [url for url in fetched if not url.startswith("blob:")] == [path.as_uri()]


def listed(page, source):
    rows = [row.split("\t") for row in page.locator("tbody tr").all_inner_texts()]
    return [row[0] for row in rows if row[1] == source]


def test_page(page):
    expect(page.locator("#export")).to_have_text("signet export --preset verify-tiny --out core")
    expect(page.locator("#notes")).to_contain_text(f"FAILED full: {MARKUP}")
    assert listed(page, "measured") == ["verify-tiny", "tiny", "compact", "fast"]
    assert "Beckwith et al., VER-HS" in listed(page, "published")
    expect(page.locator(".legend")).to_contain_text("ML-DSA-65, published")

    page.get_by_label("Published designs").uncheck()
    page.fill("#lut", "10000")
    assert (listed(page, "measured"), listed(page, "published")) == (["verify-tiny"], [])

    page.select_option("#operation", "sign")
    expect(page.locator(".scatterlayer .point")).to_have_count(3)
    page.locator(".scatterlayer .point").last.click(force=True)
    expect(page.locator("#export")).to_have_text("signet export --preset fast --out core")

    page.get_by_label("Security level as a third axis").check()
    expect(page.locator(".gl-container canvas").first).to_be_attached()
