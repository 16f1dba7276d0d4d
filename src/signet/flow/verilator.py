"""Runs Verilator on any RTL: to lint it, to read its elaborated tree, or to turn it into C++."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from signet.flow import cache
from signet.flow.toolchain import VERILATOR, Argument

#: Contents by relative path. RTL is in the order in which it compiles.
Files = Mapping[str, bytes]
Node = dict[str, Any]

# Another version of Verilator may warn of more, so warnings count only in `make lint`.
# To Verilator an $error at elaboration is one of them.
LENIENT = ("-Wno-fatal", "-Werror-USERERROR")


def run(
    options: Sequence[Argument], rtl: Mapping[str, bytes] = {}, folder: Path | None = None
) -> str:
    """Run in `folder`, or a temporary one. It gets copies of `rtl`, which no edit can disturb."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        cache.write_files(folder, rtl)
        # The `verilator` script that wraps this program fails if its path has a space.
        return VERILATOR.run("verilator_bin", [*options, *rtl], folder)


def version() -> str:
    return " ".join(run(["--version"]).split()[:2])


def top_options(top: str, parameters: Mapping[str, object] = {}) -> list[str]:
    return ["--top-module", top, *(f"-G{name}={value}" for name, value in parameters.items())]


def tree(options: Sequence[str], rtl: Files) -> Node:
    """Return the elaborated design. Under "files" are the names that its locations refer to."""
    with tempfile.TemporaryDirectory() as scratch:
        design, meta = Path(scratch, "tree.json"), Path(scratch, "meta.json")
        outputs = ["--json-only-output", design.name, "--json-only-meta-output", meta.name]
        run(
            [*options, *LENIENT, "--json-only", "--no-json-edit-nums", *outputs], rtl, Path(scratch)
        )
        files = json.loads(meta.read_bytes())["files"]
        root: Node = json.loads(design.read_bytes())
    return root | {"files": {letter: file["filename"] for letter, file in files.items()}}


def children(node: Node) -> Iterator[Node]:
    return (child for value in node.values() if isinstance(value, list) for child in value)


def walk(root: Node) -> list[Node]:
    nodes = [root]
    for node in nodes:
        nodes.extend(children(node))
    return nodes
