"""That the long checks, and the page that cites them, keep up with the RTL and the tests."""

import re
from collections import Counter

import pytest

from signet import SignetError
from signet.flow import sources
from verification import suite
from verification.coverage import functions, measure, report, runs
from verification.mutants import table


def missing(tests):
    """Those that name no file, or no function of their file."""

    def exists(file, _, name):
        path = suite.path_of(file)
        return path.is_file() and (not name or f"def {name}(" in path.read_text())

    return [test for test in tests if not exists(*test.partition("[")[0].partition("::"))]


def test_every_mutant_is_in_the_rtl_and_names_a_test():
    groups = table.read()
    mutants = [mutant for group in groups for mutant in group.mutants]
    assert "".join(table.switched(mutants).values()).count("(mutant == ") == len(mutants)
    assert len({mutant.check for mutant in mutants}) == len(mutants)
    assert missing(group.test for group in groups) == []


@pytest.mark.parametrize("pattern", ["no such expression", "clk_i"])
def test_mutant_must_match_once(pattern):
    with pytest.raises(SignetError, match="signet_load has"):
        table.Mutant(1, "a check", "load", pattern).locate()


def test_coverage_names_tests_and_functions_that_exist():
    assert missing(test for run in runs.RUNS.values() for test in run.tests) == []
    assert set(declared_functions()) >= functions.ELABORATED


def declared_functions():
    return re.findall(r"function automatic [^(]*?(\w+)\(", "".join(measure.rtl().values()))


def test_every_function_of_the_rtl_is_called():
    """Coverage cannot tell, for those that run at elaboration or lie in a package."""
    boards = (path.read_text() for path in (sources.ROOT / "boards").rglob("*.sv"))
    named = Counter(re.findall(r"(\w+)\(", "".join([*measure.rtl().values(), *boards])))
    assert [name for name, n in Counter(declared_functions()).items() if named[name] == n] == []


def test_coverage_counts_every_file_of_the_rtl_and_no_stand_in(tmp_path):
    files = [f"/any/where/{name}" for name in measure.rtl()] + ["tests/bus/signet_engine.sv"]
    lines = (f"C '\x01f\x02{file}\x01l\x021\x01n\x022\x01o\x02if' 3\n" for file in files)
    (tmp_path / "counts").write_text("".join(lines))
    expected = {measure.Point(name, 1, 2, "if"): 3 for name in measure.rtl()}
    assert measure.merge([tmp_path / "counts"]) == expected


def test_coverage_reports_a_branch_never_taken_and_a_process_never_built():
    rtl = {"a.sv": "always_comb\n  if (a) b = 1;\nalways_ff @(posedge clk) c <= b;"}
    counts = Counter(
        {measure.Point("a.sv", 1, 1, "block"): 5, measure.Point("a.sv", 2, 3, "if"): 0}
    )
    verdicts = [entry.verdict for entry in report.entries(counts, rtl)]
    assert verdicts == [report.REACHED, report.GAP, report.GAP]


def test_security_page_cites_only_what_exists():
    page = (sources.ROOT / "docs" / "security.md").read_text()
    # `::name` goes on with the file that was named last.
    tests, file = [], ""
    for named, name in re.findall(r"`(?:(?:tests/)?([\w/]+\.py))?(::\w+)?(?:\[.*?\])?`", page):
        file = named or file
        if name or named.startswith("test_"):
            tests.append(file + name)
    assert tests and missing(tests) == []

    makefile = (sources.ROOT / "Makefile").read_text()
    targets = " ".join(re.findall(r"^(?:CHECKS :=|\.PHONY:)(.*)", makefile, re.MULTILINE)).split()
    assert set() < set(re.findall(r"(?:`|^)make ([\w-]+)", page, re.MULTILINE)) <= set(targets)
