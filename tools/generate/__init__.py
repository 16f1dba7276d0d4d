"""Everything in the checkout that is derived from signet.spec and the schemes' descriptions.

Some files are generated whole. Others are written by hand around regions, which open with a comment
such as `generated: parameters` and close with `end generated`.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from signet.flow.sources import ROOT
from signet.schemes import rom
from tools.generate import c, cores, manual, registers, rtl, shipped_tables

_WRITERS = rtl.REGIONS | c.REGIONS | manual.REGIONS | registers.REGIONS
_FOLDERS = ("rtl", "driver", "firmware", "src", "verification", "tests/bus", "docs")
_REGION = re.compile(
    r"^( *)((?://|/\*|<!--) generated: ([\w -]*\w)(?: \((.*?)\))?[ */>-]*\n)"
    r"(.*?)^(?=[^\n]*end generated)",
    re.MULTILINE | re.DOTALL,
)


def files() -> Iterator[tuple[Path, str]]:
    """Each file and its right text. Some are derived from those before them, once written."""
    for name, text in rom.generated_files().items():
        yield ROOT / "rtl" / name, text
    for path in sorted(path for folder in _FOLDERS for path in (ROOT / folder).rglob("*")):
        if path.suffix in (".sv", ".vh", ".rdl", ".c", ".h", ".md"):
            text, regions = _REGION.subn(_filled, path.read_text("utf-8"))
            if regions:
                yield path, text
    for generator in (registers.generate, rtl.file_list, cores.generate, shipped_tables.generate):
        yield from ((ROOT / name, text) for name, text in generator().items())


def _filled(region: re.Match[str]) -> str:
    margin, opening, name, argument, old = region.groups()
    return margin + opening + indent("\n".join(_WRITERS[name](argument or "", old)), margin) + "\n"
