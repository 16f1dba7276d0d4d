"""Reads mutants.toml, and writes RTL that holds every mutant behind a switch."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from signet.flow import sources
from signet.spec.errors import SignetError
from verification.suite import EVERY_SCHEME

#: The environment variable that holds a mutant's number, or 0, when a simulation starts.
SWITCH = "SIGNET_MUTANT"

_DECLARATION = f"""`ifndef {SWITCH}
`define {SWITCH}
int mutant = $c32("std::atoi(std::getenv(\\"{SWITCH}\\"))");
`endif
"""


class Mutant(NamedTuple):
    number: int
    check: str
    module: str  # without signet_
    pattern: str
    becomes: str = "1'b0"

    def locate(self) -> tuple[str, int, int]:
        """Return the file below rtl/, and where in it the expression begins and ends."""
        marked = self.pattern if "«" in self.pattern else f"«{self.pattern}»"
        pattern = re.sub(r"(\\\s)+", r"\\s+", re.escape(marked)).replace("«", "(").replace("»", ")")
        found = [
            (str(path.relative_to(sources.RTL)), *match.span(1))
            for path in sources.RTL.rglob(f"signet_{self.module}.sv")
            for match in re.finditer(pattern, path.read_text())
        ]
        if len(found) != 1:
            raise SignetError(f"signet_{self.module} has {len(found)} of: {self.pattern}")
        return found[0]


class Group(NamedTuple):
    """Mutants that one test must notice."""

    test: str
    mutants: list[Mutant]
    keywords: str = ""  # pytest's -k
    case: str = ""  # of cocotb
    build: str = EVERY_SCHEME


def read() -> list[Group]:
    groups, numbers = [], iter(range(1, 2**16))
    for group in tomllib.loads(Path(__file__).with_name("mutants.toml").read_text())["group"]:
        mutants = [Mutant(next(numbers), *fields) for fields in group.pop("mutants")]
        groups.append(Group(**group, mutants=mutants))
    return groups


def switched(mutants: Iterable[Mutant]) -> dict[str, str]:
    """Return the files that change. One mutant's expression may lie inside another's."""
    insertions: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    for mutant in mutants:
        file, start, end = mutant.locate()
        opening = f"(mutant == {mutant.number} ? ({mutant.becomes}) : ("
        insertions[file] += [(start, -end, opening), (end, 0, "))")]

    files = {}
    for file, pieces in insertions.items():
        text = (sources.RTL / file).read_text()
        for place, _, piece in sorted(pieces, reverse=True):
            text = text[:place] + piece + text[place:]
        files[file] = _DECLARATION + text
    return files
