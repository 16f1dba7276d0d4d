"""The examples in the manual's pages on commands do what the pages show."""

import re
import shlex
from pathlib import Path

import pytest

from signet import Device
from signet.cli import parser
from signet.measure.explore import settings
from signet.spec import presets
from tests.command_line import shell
from verification.support import builds

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "commands.md").read_text(encoding="utf-8")
BUILDS = (DOCS / "builds.md").read_text(encoding="utf-8")
CERTIFICATES = (DOCS / "certificates.md").read_text(encoding="utf-8")
KEYS = (DOCS / "keys.md").read_text(encoding="utf-8")
CHOOSING = (DOCS / "choosing.md").read_text(encoding="utf-8")
GUIDES = {
    n: (DOCS / f"{n}.md").read_text("utf-8") for n in ("secure-boot", "identity", "validation")
}


def blocks(language, page=MANUAL):
    found = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert found
    return found


def pattern(shown):
    """Every figure that a page shows must be right. Three dots stand for one that varies."""
    return r" *\d[\d,]*(?: attempts?)?".join(map(re.escape, re.split(r" *\.\.\.", shown)))


@pytest.mark.parametrize(
    ("page", "other_builds"),
    [
        (MANUAL, [builds.CACHED, presets.FALCON_TINY, presets.FULL]),
        (BUILDS, [presets.VERIFY_TINY]),
        (CERTIFICATES, []),
        (KEYS, []),
        *((page, []) for page in GUIDES.values()),
    ],
    ids=["commands", "builds", "certificates", "keys", *GUIDES],
)
def test_console_examples_print_what_is_shown(tmp_path, device, openssl, page, other_builds):
    for build in other_builds:
        Device.open(preset=build).close()  # A first use would say that it compiles.
    for example in re.split(r"^\$ ", "".join(blocks("console", page)), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        result = shell(tmp_path, command, openssl)
        assert re.fullmatch(pattern(shown), result.stdout), f"$ {command}\n{result.stdout}"
        status = 2 if shown.startswith("signet:") else 1 if "invalid:" in shown else 0
        assert result.returncode == status, command


def test_long_running_examples_parse():
    for line in "".join(blocks("sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "signet"
        parser.build().parse_args(arguments)


def test_examples_of_choosing_a_core_parse(tmp_path):
    for line in re.findall(r"^    signet (.*)", CHOOSING, re.MULTILINE):
        parser.build().parse_args(shlex.split(line))
    (tmp_path / "query.toml").write_text(*blocks("toml", CHOOSING))
    query, swept = settings.load(str(tmp_path / "query.toml"), {})
    assert (query.limits, len(swept)) == ({"us": 400, "lut": 14_000}, 4)


def test_every_option_is_in_the_manual():
    pages = MANUAL + CERTIFICATES + CHOOSING + (DOCS / "known-answers.md").read_text("utf-8")
    pages += "".join(GUIDES.values()) + (DOCS / "soc.md").read_text("utf-8")
    commands = next(action.choices for action in parser.build()._actions if action.choices)
    for name, command in commands.items():
        assert f"signet {name}" in MANUAL
        for option in re.findall(r"--[a-z-]+", command.format_usage()):
            assert re.search(rf"{option}\b(?!-)", pages), option
