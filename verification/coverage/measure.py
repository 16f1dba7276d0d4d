"""Runs tests on simulators that count, and merges the counts over instances."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pytest

from signet.flow import sources
from signet.flow.verilator import Files
from verification import suite
from verification.coverage.functions import countable

_OPTION = "--coverage-line"


class Point(NamedTuple):
    """A block, or one way through an `if`, a `case` or a `?:`."""

    file: str  # below rtl/
    line: int
    column: int
    kind: str


class Run(NamedTuple):
    build: str
    tests: tuple[str, ...]
    keywords: str = ""  # pytest's -k


def rtl() -> dict[str, str]:
    paths = sorted(each for each in sources.RTL.rglob("*.sv") if "_assert" not in each.name)
    return {str(path.relative_to(sources.RTL)): path.read_text() for path in paths}


def measure(run: Run) -> Counter[Point]:
    """Return how often each point of the build was reached. Every test must pass."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        suite.rtl_with({name: countable(text) for name, text in rtl().items()}),
        suite.simulators_built_with([_OPTION], _with_counting),
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("SIGNET_COVERAGE", scratch)
        # cocotb builds its own simulator, which leaves its counts in the test's folder.
        patch.setenv("VERILATOR_TEST_FLAGS", _OPTION)
        options = ["-k", run.keywords, f"--basetemp={scratch}/tests"]
        suite.run(run.build, run.tests, options).require_passed()
        return merge(Path(scratch).rglob("coverage*"))


def _with_counting(files: Files) -> Files:
    wrapper = Path(__file__).with_name("counting.hpp").read_bytes()
    return {**files, "harness.cpp": wrapper, "uncounted.cpp": files["harness.cpp"]}


def merge(paths: Iterable[Path]) -> Counter[Point]:
    by_key: Counter[str] = Counter()
    for path in paths:
        for key, count in re.findall(r"^C '(.*)' (\d+)$", path.read_text(), re.MULTILINE):
            by_key[key] += int(count)

    counts: Counter[Point] = Counter()
    ours = {Path(name).name: name for name in rtl()}
    for key, count in by_key.items():
        fields = dict(re.findall("\x01(\\w+)\x02([^\x01]*)", key))
        file = ours.get(Path(fields["f"]).name)
        if file and fields["f"].endswith(file):  # The CPU and the tests' stand-ins are not ours.
            counts[Point(file, int(fields["l"]), int(fields["n"]), fields["o"])] += count
    return counts
