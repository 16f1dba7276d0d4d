"""What a board's user runs needs no simulator, and no name that only POSIX has."""

import os
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from signet.backends.soc.simulator import Board
from signet.backends.soc.terminal import Terminal
from signet.flow.soc import design

# Libraries choose their own way on each system, so they are imported while the names are there.
WITHOUT_POSIX = """
import os, select, signal, sys
import filelock, platformdirs, serial, subprocess, tempfile, tqdm
for module in ("termios", "fcntl", "tty", "pty", "pwd", "grp", "resource"):
    sys.modules[module] = None
for module, names in {
    signal: "SIGHUP SIGQUIT SIGPIPE SIGKILL SIGALRM SIGUSR1 alarm pthread_sigmask",
    os: "fork openpty fchmod getuid geteuid mkfifo O_ACCMODE set_blocking ttyname uname",
    select: "poll epoll",
}.items():
    for name in names.split():
        delattr(module, name)
from signet import cli
sys.exit(cli.main(sys.argv[1:]))
"""


def signet(folder, command):
    result = subprocess.run(
        [sys.executable, "-c", WITHOUT_POSIX, *command.split()],
        cwd=folder,
        env=os.environ | {"SIGNET_TOOLS": str(folder / "no tools")},
        capture_output=True,
        text=True,
    )
    return result.returncode, result.stdout + result.stderr


@pytest.mark.parametrize(
    "command",
    ["soc export --board ulx3s", "soc export", "export --top apb --preset tiny --param Falcon=1"],
)
def test_exports(tmp_path, command):
    status, printed = signet(tmp_path, f"{command} --out core")
    assert status == 0 and (tmp_path / "core" / "LICENSE").exists(), printed


def test_serving_says_what_it_lacks(tmp_path):
    status, printed = signet(tmp_path, "soc serve")
    assert status == 2 and "no pseudo-terminals" in printed


def test_a_board_on_a_serial_port(tmp_path):
    stop = threading.Event()
    with Board(design.engine(), baud=12_000_000) as board, closing(Terminal(board)) as terminal:
        serving = threading.Thread(target=terminal.serve, args=[stop])
        serving.start()
        try:
            for command in (
                "keygen --alg ML-DSA-44 --key key.pem --pub -",
                "sign --key key.pem --in key.pem --out signature",
            ):
                status, printed = signet(tmp_path, f"{command} --device {terminal.path}")
                assert status == 0, printed
        finally:
            stop.set()
            serving.join()
    assert (tmp_path / "signature").stat().st_size == 2420
