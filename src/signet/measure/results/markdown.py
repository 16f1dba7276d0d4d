"""Markdown's tables, and the marked sections of a page that a command fills."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from tabulate import tabulate

from signet.spec.errors import InputError

_OPENING = re.compile(r"<!-- results: (.*?) -->")
_CLOSING = "<!-- end -->"
# An opening that lacks its closing must not swallow the prose up to the next section's.
_SECTION = re.compile(rf"{_OPENING.pattern}(?:(?!<!-- results:)[\s\S])*?{_CLOSING}")


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    alignment = ["left"] * text_columns + ["right"] * (len(headers) - text_columns)
    return tabulate(rows, headers, "pipe", colalign=alignment, disable_numparse=True)


def failing(text: str) -> str:
    """Mark a missed limit or a lost comparison."""
    return f"**{text} ✗**"


def blank_page(names: Iterable[str]) -> str:
    return "\n".join(f"## {name}\n\n{_section(name, '')}\n" for name in names)


def check(page: str, names: Collection[str]) -> None:
    """Refuse a page that `fill` would leave stale."""
    opened = _OPENING.findall(page)
    if not opened:
        raise InputError("has no marker such as <!-- results: cycles -->")
    if unknown := [name for name in opened if name not in names]:
        raise InputError(f"unknown section {unknown[0]!r}: choose from {', '.join(names)}")
    if _SECTION.findall(page) != opened:
        raise InputError(f"a section lacks its {_CLOSING}")


def fill(page: str, sections: Mapping[str, str]) -> str:
    check(page, sections)
    return _SECTION.sub(lambda match: _section(match[1], sections[match[1]]), page)


def _section(name: str, content: str) -> str:
    return f"<!-- results: {name} -->\n\n{content}\n\n{_CLOSING}"
