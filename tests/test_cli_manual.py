"""The examples in docs/commands.md do what the page shows."""

import re
import shlex
from pathlib import Path

from command_line import shell

from signet.cli import parser

MANUAL = (Path(__file__).parents[1] / "docs" / "commands.md").read_text(encoding="utf-8")


def blocks(language):
    found = re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    assert found
    return found


def without_measurements(text):
    """Cycles and attempts vary with the random key, and the demo's file with the RTL."""
    text = re.sub(r" *[\d,]+ (cycles|bytes\))", r" N \1", text)
    return re.sub(r"\d+ attempts?", "N attempts", text)


def test_console_examples_print_what_is_shown(tmp_path, device, openssl):
    for example in re.split(r"^\$ ", "".join(blocks("console")), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        result = shell(tmp_path, command, openssl)
        assert without_measurements(result.stdout) == without_measurements(shown), command
        assert result.returncode == {"invalid": 1, "signet": 2}.get(shown.split(":")[0], 0), command


def test_long_running_examples_parse():
    for line in "".join(blocks("sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "signet"
        parser.build().parse_args(arguments)


def test_every_option_is_in_the_manual():
    commands = next(action.choices for action in parser.build()._actions if action.choices)
    for name, command in commands.items():
        assert f"signet {name}" in MANUAL
        for option in re.findall(r"--[a-z-]+", command.format_usage()):
            assert re.search(rf"{option}\b(?!-)", MANUAL), option
