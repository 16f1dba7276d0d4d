"""Runs files of known answers on a device."""

import os
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any

from tabulate import tabulate
from tqdm import tqdm

from signet import files
from signet.device import Device
from signet.files import printable
from signet.measure.known_answers import answer_files, cases
from signet.measure.known_answers.vectors import Case
from signet.spec.algorithms import Algorithm, lookup
from signet.spec.arguments import as_type
from signet.spec.errors import InputError, WrongTypeError
from signet.spec.presets import Preset

DEFAULT_MAX_ITERATIONS = 100


@dataclass
class FileResult:
    path: Path
    passed: int = 0
    failures: list[tuple[str, str]] = field(default_factory=list)  # case, cause
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    partial: Counter[str] = field(default_factory=Counter)  # run without some checks, by reason

    @property
    def ok(self) -> bool:
        return self.passed > 0 and not self.failures


@dataclass(frozen=True)
class Report:
    files: list[FileResult]

    @property
    def ok(self) -> bool:
        return bool(self.files) and all(file.ok for file in self.files)

    def __bool__(self) -> bool:
        return self.ok

    def json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "passed": sum(file.passed for file in self.files),
            "failed": sum(len(file.failures) for file in self.files),
            "skipped": sum(file.skipped.total() for file in self.files),
            "files": [
                {
                    "path": str(file.path),
                    "ok": file.ok,
                    "passed": file.passed,
                    "failures": [{"case": case, "cause": cause} for case, cause in file.failures],
                    "skipped": dict(file.skipped),
                    "partial": dict(file.partial),
                }
                for file in self.files
            ],
        }

    def text(self) -> str:
        # NIST's files differ only in their folders.
        unique = len({file.path.name for file in self.files}) == len(self.files)
        named = [(file.path.name if unique else str(file.path), file) for file in self.files]
        rows = [
            (printable(name), file.passed, len(file.failures), file.skipped.total())
            for name, file in named
        ]
        table = tabulate(rows, ("File", "Passed", "Failed", "Skipped"), disable_numparse=[0])
        lines = []
        for name, file in named:
            lines += [f"Skipped {count} in {name}: {why}" for why, count in file.skipped.items()]
            lines += [
                f"Ran {count} in {name} in part: {why}" for why, count in file.partial.items()
            ]
            lines += [f"FAILED {case} in {name}: {cause}" for case, cause in file.failures]
            if not file.passed and not file.failures:
                lines.append(f"NOT CHECKED {name}: this build can run none of its cases")
        lines.append("{passed} passed, {failed} failed, {skipped} skipped".format(**self.json()))
        return "\n".join([table, "", *map(printable, lines)])


class Suite:
    """Files of known answers. All are read first, so a bad one is refused before a long run."""

    def __init__(
        self, paths: Iterable[str | os.PathLike[str]], max_iterations: int = DEFAULT_MAX_ITERATIONS
    ) -> None:
        if isinstance(paths, str | os.PathLike):
            raise WrongTypeError("paths must be a list of files, not one file")
        as_type("max_iterations", max_iterations, Real, "a number")
        found = answer_files.read(map(Path, paths))
        self._files = [_select(path, known, max_iterations) for path, known in found]
        if not self._files:
            raise InputError("no known-answer file was given")

    @property
    def algorithms(self) -> set[Algorithm]:
        return {lookup(case.value("params", str)) for _, known in self._files for case in known}

    def run(self, device: Device) -> Report:
        fresh = [(deepcopy(result), known) for result, known in self._files]
        plan = [(result, _fit(known, device.preset, result)) for result, known in fresh]
        if not any(selected for _, selected in plan):
            first = fresh[0][1][0]
            raise InputError(f"no case can be run: {cases.plan(first, device.preset).lack}")
        for result, selected in plan:
            name = printable(result.path.name)
            for case in tqdm(selected, desc=name, unit="case", leave=False, disable=None):
                if cause := cases.failure(case, device):
                    result.failures.append((case.name, cause))
                else:
                    result.passed += 1
        return Report([result for result, _ in plan])


def run(
    paths: Iterable[str | os.PathLike[str]],
    device: Device,
    max_iterations: int = DEFAULT_MAX_ITERATIONS,
) -> Report:
    """Run every case that the device can; skip digests over more than `max_iterations`."""
    return Suite(paths, max_iterations).run(device)


def _select(path: Path, known: list[Case], max_iterations: int) -> tuple[FileResult, list[Case]]:
    result, selected = FileResult(path), []
    for case in known:
        if reason := cases.skip_reason(case, max_iterations):
            result.skipped[reason] += 1
        else:
            selected.append(case)
    if not selected:
        cause = next(iter(result.skipped), "it is empty")
        raise InputError(f"{files.quote(path)} has no case that can be run: {printable(cause)}")
    return result, selected


def _fit(known: list[Case], build: Preset, result: FileResult) -> list[Case]:
    """Return the cases in which the build can check something, and count what it cannot."""
    selected = []
    for case in known:
        checks, lack = cases.plan(case, build)
        if lack:
            (result.partial if checks else result.skipped)[lack] += 1
        if checks:
            selected.append(case)
    return selected
