"""Runs the project's own tests, in this process, on RTL and simulators that were changed."""

import gc
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pytest

from signet.flow import builder, cache, sources
from signet.flow.builder import Variant
from signet.flow.verilator import Files
from signet.spec.errors import SignetError

TESTS = sources.ROOT / "tests"

#: One simulator for the tests of every scheme.
EVERY_SCHEME = "compact+Falcon=1+Kernels=1+KeyCache=1+QTesla=1"


@dataclass(eq=False)
class Outcome:
    """A pytest plugin that keeps the tests' names, and for a failed one the reason."""

    passed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = re.sub(r"^tests/\w+/", "", report.nodeid)
        if report.skipped:
            self.skipped.append(name)
        elif report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            self.failed[name] = (crash.message if crash else report.longreprtext).partition("\n")[0]
        elif report.when == "call":
            self.passed.append(name)

    def require_passed(self) -> None:
        for name, reason in self.failed.items():
            raise SignetError(f"{name} fails on the RTL as it is: {reason}")
        for name in self.skipped:
            raise SignetError(f"{name} was skipped: it needs the public vectors")


def path_of(file: str) -> Path:
    """Find a test file by its bare name. The path of an unknown one does not exist."""
    return next(TESTS.glob(f"*/{file}"), TESTS / file)


def _located(test: str) -> str:
    file, colons, name = test.partition("::")
    return f"{path_of(file)}{colons}{name}"


def run(build_name: str, tests: Iterable[str], options: Sequence[str] = ()) -> Outcome:
    """Run tests that are named like `test_wipe.py::test_name`, giving each the same build."""
    outcome, printed = Outcome(), io.StringIO()
    arguments = ["--builds=all", f"--only-build={build_name}", "--tb=line", *options]
    arguments += ["-p", "no:cacheprovider", *map(_located, tests)]
    with redirect_stdout(printed):
        status = pytest.main(arguments, [outcome])
    gc.collect()  # Closes the simulators that a test left open.
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise SignetError(f"pytest could not run the tests on {build_name}:\n{printed.getvalue()}")
    return outcome


@contextmanager
def rtl_with(changed: Mapping[str, str]) -> Iterator[None]:
    """Put a copy of rtl/ in its place, in which these files have another text."""
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        copy = Path(scratch, "rtl")
        shutil.copytree(sources.RTL, copy)
        cache.write_files(copy, {name: text.encode() for name, text in changed.items()})
        patch.setattr(sources, "RTL", copy)
        yield


@contextmanager
def simulators_built_with(
    options: Sequence[str] = (), harness: Callable[[Files], Files] = dict
) -> Iterator[None]:
    """Give Verilator more options, and a changed harness, for every simulator that is asked for.

    Strict and plain simulators become one: the RTL as it is synthesized, compiled quickly.
    """
    model_options, cached_library = builder.model_options, builder.cached_library

    def our_options(top: str, variant: Variant) -> list[str]:
        return model_options(top, replace(variant, strict=False))

    def our_library(
        name: str,
        arguments: list[str],
        variant: Variant,
        rtl: Files,
        paths: Iterable[Path],
        *callbacks: Any,
    ) -> Path:
        files = harness({path.name: path.read_bytes() for path in paths})
        quick = replace(variant, strict=True)  # By now, it picks only the compiler's effort.
        with tempfile.TemporaryDirectory() as folder:
            cache.write_files(Path(folder), files)
            paths = [Path(folder, file) for file in files]
            return cached_library(name, [*arguments, *options], quick, rtl, paths, *callbacks)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builder, "model_options", our_options)
        patch.setattr(builder, "cached_library", our_library)
        yield
