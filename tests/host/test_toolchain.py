"""The cache under two processes and interruptions, and the choice of tools."""

import subprocess
import sys

import pytest

from signet.flow import cache, toolchain
from signet.spec.errors import ToolError

FILL_SLOWLY = """
import sys, time
from signet import cache

def fill(folder):
    print("filling", flush=True)
    (folder / sys.argv[1]).touch()
    time.sleep(float(sys.argv[2]))
    (folder / "whole").touch()

assert (cache.entry("entry", fill) / "whole").exists()
"""

TOOLS = toolchain.Toolset("example", "an example", ("example=1",))


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "cache"))
    monkeypatch.delenv(toolchain.SETTING, raising=False)


def start_filling(name, seconds):
    command = [sys.executable, "-c", FILL_SLOWLY, name, str(seconds)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def write_program(folder, script):
    folder.mkdir(parents=True)
    (folder / "tool").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "tool").chmod(0o755)


def test_only_one_of_two_processes_fills_an_entry():
    processes = [start_filling(name, 1) for name in "ab"]
    assert sorted(process.communicate()[0] for process in processes) == ["", "filling\n"]
    assert [process.returncode for process in processes] == [0, 0]


def test_entry_of_a_killed_process_is_made_anew():
    with start_filling("partial", 60) as process:
        process.stdout.readline()
        process.kill()
    folder = cache.entry("entry", lambda folder: (folder / "whole").touch())
    assert {path.name for path in folder.glob("[!.]*")} == {"whole"}


def test_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(ToolError, match=cache.SETTING):
        cache.entry("folder/entry", print)


def test_failed_install_is_one_line_and_is_tried_again(monkeypatch, capsys):
    async def fail(packages, prefix, downloads):
        raise RuntimeError("no route\nto the channel")

    async def install(packages, prefix, downloads):
        write_program(prefix / "bin", "echo installed")

    monkeypatch.setattr(toolchain, "_solve_and_install", fail)
    with pytest.raises(ToolError, match=r"cannot install an example .*: no route to the channel$"):
        TOOLS.find("tool")
    capsys.readouterr()
    monkeypatch.setattr(toolchain, "_solve_and_install", install)
    assert TOOLS.run("tool", []) == TOOLS.run("tool", []) == "installed\n"
    assert capsys.readouterr().err.count("installing an example from conda-forge") == 1


def test_own_tools_are_used_and_nothing_is_installed(monkeypatch, tmp_path):
    write_program(tmp_path / "my tools", 'printf "%s|" "$@"')
    monkeypatch.setenv(toolchain.SETTING, f"{tmp_path / 'nowhere'}:{tmp_path / 'my tools'}")
    assert TOOLS.run("tool", ["two words", "$HOME;*"]) == "two words|$HOME;*|"
    with pytest.raises(ToolError, match=f"other is not in .*{toolchain.SETTING}"):
        TOOLS.find("other")
    assert not cache.root().exists()


def test_failure_quotes_the_first_error(monkeypatch, tmp_path):
    write_program(tmp_path / "bin", "echo starting; echo 'ERROR: cause' >&2; echo end; exit 1")
    monkeypatch.setenv(toolchain.SETTING, str(tmp_path / "bin"))
    with pytest.raises(ToolError) as raised:
        TOOLS.run("tool", [])
    assert str(raised.value) == "tool failed: ERROR: cause"
