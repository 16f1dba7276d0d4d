"""Prints the report of a command that measures or checks something."""

import json
from typing import Protocol


class Report(Protocol):
    @property
    def ok(self) -> bool: ...

    def text(self) -> str: ...

    def json(self) -> object: ...


def show(report: Report, *, as_json: bool) -> bool:
    print(json.dumps(report.json(), indent=2) if as_json else report.text())
    return report.ok
