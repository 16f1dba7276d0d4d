"""Runs the `signet` command for the tests."""

import contextlib
import io
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from signet.cli import main

COMMAND = [sys.executable, "-m", "signet"]
LEVELS = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
SEED = bytes(range(32))


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def cycles(self):
        return int(re.search(r"([\d,]+) cycles", self.out)[1].replace(",", ""))


def run(folder, words, *more):
    """Run in this process, which is quick. `words` is split at spaces; `more` is not."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([*words.split(), *map(str, more)])
    return Result(status, out.getvalue(), err.getvalue())


def succeed(folder, words, *more):
    result = run(folder, words, *more)
    assert result.status == 0, result
    return result


def refuse(folder, words, *more, cause):
    """The command must end with status 2 and one line that names the cause, and touch nothing."""
    before = contents(folder)
    result = run(folder, words, *more)
    assert (result.status, result.out) == (2, ""), result
    assert re.fullmatch(r"signet: .*\n", result.err), result.err
    assert cause in result.err
    assert contents(folder) == before
    return result


def spawn(folder, words, **settings):
    """Run as a process of its own, for what needs real streams."""
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **settings}
    return subprocess.run([*COMMAND, *words.split()], cwd=folder, timeout=600, **settings)


def shell(folder, script, openssl):
    """Run commands as a user would type them."""
    path = os.pathsep.join([str(Path(openssl).parent), *os.get_exec_path()])
    return subprocess.run(
        ["sh", "-c", f'signet() {{ "$PYTHON" -m signet "$@"; }}\n{script}'],
        cwd=folder,
        env={**os.environ, "PATH": path, "PYTHON": sys.executable},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def mode(path):
    return path.stat().st_mode & 0o777
