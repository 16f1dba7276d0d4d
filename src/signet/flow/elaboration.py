"""Elaborates the RTL with slang, which is a Python package, so no simulator need be installed.

It tells whether parameters are legal, whose rules are written only in the RTL, and what they use.
"""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from signet.flow import sources
from signet.spec import presets
from signet.spec.errors import InputError
from signet.spec.presets import Preset


class Port(NamedTuple):
    name: str
    is_input: bool
    width: int

    @property
    def range(self) -> str:
        """As Verilog declares it, with a space after it."""
        return f"[{self.width - 1}:0] " if self.width > 1 else ""


class Design:
    def __init__(self, top: str, rtl: Mapping[str, bytes], parameters: Mapping[str, int]) -> None:
        import pyslang  # Most commands elaborate nothing.

        self._rtl, self._kinds = rtl, pyslang.ast.SymbolKind
        options = pyslang.ast.CompilationOptions()
        options.topModules = {top}
        options.paramOverrides = [f"{name}={value}" for name, value in parameters.items()]
        # Its symbols point into these two.
        self._texts = pyslang.SourceManager()
        self._compilation = pyslang.ast.Compilation(pyslang.Bag([options]))
        for name, text in rtl.items():
            tree = pyslang.syntax.SyntaxTree.fromText(text.decode(), self._texts, name)
            self._compilation.addSyntaxTree(tree)
        self._tops = list(self._compilation.getRoot().topInstances)

    def broken_rule(self) -> str | None:
        """The text of the top module's first `$error`."""
        members = (member for top in self._tops for member in self._members(top.body))
        errors = (each for each in members if each.kind == self._kinds.ElabSystemTask)
        return next((str(each.message).lstrip(": ") for each in errors), None)

    def ports(self) -> list[Port]:
        return [
            Port(port.name, port.direction.name == "In", port.type.bitWidth)
            for port in self._tops[0].body.portList
        ]

    def used_files(self) -> dict[str, bytes]:
        """Those of its modules, and of the packages that they name. Each is named after one."""
        used, instances = set(), list(self._tops)
        for instance in instances:
            used.add(instance.definition.name)
            members = self._members(instance.body)
            instances += [each for each in members if each.kind == self._kinds.Instance]
        files = {PurePosixPath(name).stem: name for name in self._rtl}
        pending = list(used)
        for name in pending:
            named = re.findall(r"(\w+_pkg)::", self._rtl[files[name]].decode())
            pending += set(named) - used
            used.update(named)
        return {name: self._rtl[name] for stem, name in files.items() if stem in used}

    def _members(self, scope: Any) -> list[Any]:
        """With those of the generate blocks that exist in the place of the blocks."""
        members = []
        for member in scope:
            if member.kind == self._kinds.GenerateBlockArray:
                members += self._members(member.entries)
            elif member.kind != self._kinds.GenerateBlock:
                members.append(member)
            elif not member.isUninstantiated:
                members += self._members(member)
        return members


def check(build: Preset) -> None:
    """Raise InputError with the text of the first `$error` that the parameters meet."""
    if build in presets.PRESETS:
        return
    if rule := Design(sources.TOP, sources.read(), build.parameters).broken_rule():
        raise InputError(f"{build.name} is not a legal build: {rule}")
