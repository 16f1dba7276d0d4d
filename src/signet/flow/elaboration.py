"""Asks the RTL whether a set of parameters is legal. The rules are written only there."""

import re

from signet.flow import sources, verilator
from signet.spec import presets
from signet.spec.errors import InputError
from signet.spec.presets import Preset

_PACKAGE_OR_RULE = re.compile(rb"^package |\$error\(", re.MULTILINE)


def check(build: Preset) -> None:
    """Raise InputError with the text of the first `$error` that the parameters meet."""
    if build in presets.PRESETS:
        return
    # Modules without rules stay out: a value such as Lanes=0 breaks them before a rule is heard.
    files = {name: text for name, text in sources.read().items() if _PACKAGE_OR_RULE.search(text)}
    if not files:
        return
    options = ["--lint-only", "-Wno-lint", "-Wno-MODMISSING", *verilator.LENIENT]
    try:
        verilator.run([*options, *verilator.top_options(sources.TOP, build.parameters)], files)
    except InputError as rule:
        raise InputError(f"{build.name} is not a legal build: {rule}") from None
