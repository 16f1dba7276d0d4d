"""Runs files of known answers on a device."""

import os
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tabulate import tabulate
from tqdm import tqdm

from signet import cases, vectors
from signet.algorithms import Algorithm, lookup
from signet.device import Device
from signet.errors import InputError
from signet.presets import Preset
from signet.vectors import Case

DEFAULT_MAX_ITERATIONS = 100


@dataclass
class FileResult:
    path: Path
    passed: int = 0
    failures: list[tuple[str, str]] = field(default_factory=list)  # case, cause
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    partial: Counter[str] = field(default_factory=Counter)  # run without some checks, by reason


@dataclass(frozen=True)
class Report:
    files: list[FileResult]

    @property
    def ok(self) -> bool:
        return not any(file.failures for file in self.files)

    def json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "passed": sum(file.passed for file in self.files),
            "failed": sum(len(file.failures) for file in self.files),
            "skipped": sum(file.skipped.total() for file in self.files),
            "files": [
                {
                    "path": str(file.path),
                    "passed": file.passed,
                    "failures": [{"case": case, "cause": cause} for case, cause in file.failures],
                    "skipped": dict(file.skipped),
                    "partial": dict(file.partial),
                }
                for file in self.files
            ],
        }

    def text(self) -> str:
        rows = [
            (file.path.name, file.passed, len(file.failures), file.skipped.total())
            for file in self.files
        ]
        lines = [tabulate(rows, headers=("File", "Passed", "Failed", "Skipped")), ""]
        for file in self.files:
            name = file.path.name
            lines += [f"Skipped {count} in {name}: {why}" for why, count in file.skipped.items()]
            lines += [
                f"Ran {count} in {name} in part: {why}" for why, count in file.partial.items()
            ]
            lines += [f"FAILED {case} in {name}: {cause}" for case, cause in file.failures]
        lines.append("{passed} passed, {failed} failed, {skipped} skipped".format(**self.json()))
        return "\n".join(lines)


class Suite:
    """Files of known answers. All are read first, so a bad one is refused before a long run."""

    def __init__(
        self, paths: Iterable[str | os.PathLike[str]], max_iterations: int = DEFAULT_MAX_ITERATIONS
    ) -> None:
        self._files = [_read(Path(path), max_iterations) for path in paths]
        if not self._files:
            raise InputError("no known-answer file was given")

    @property
    def algorithms(self) -> set[Algorithm]:
        return {lookup(case.value("params", str)) for _, known in self._files for case in known}

    def run(self, device: Device) -> Report:
        files = [(deepcopy(result), known) for result, known in self._files]
        plan = [(result, _fit(known, device.preset, result)) for result, known in files]
        if not any(selected for _, selected in plan):
            first = files[0][1][0]
            raise InputError(f"no case can be run: {cases.plan(first, device.preset).lack}")
        for result, selected in plan:
            name = result.path.name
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


def _read(path: Path, max_iterations: int) -> tuple[FileResult, list[Case]]:
    result, selected = FileResult(path), []
    for case in vectors.read(path):
        if reason := cases.skip_reason(case, max_iterations):
            result.skipped[reason] += 1
        else:
            selected.append(case)
    if not selected:
        cause = next(iter(result.skipped), "it is empty")
        raise InputError(f"{path} has no case that can be run: {cause}")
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
