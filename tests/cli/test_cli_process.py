"""The command as a process: pipes, terminals, signals and memory."""

import os
import pty
import random
import select
import signal
import subprocess
import sys
import termios
import time

import pytest

from signet.pki import keys
from tests.command_line import COMMAND, SEED, contents, spawn

ALG = "ML-DSA-44"
SIGN_STDIN = [*COMMAND, "sign", "--key", "key.pem", "--in", "-", "--out", "old.sig", "--force"]
VERIFY = "verify --pub pub.pem --in message --sig old.sig"
# More than a pipe holds, so that writing it returns only once the command is reading.
CHUNK = bytes(1 << 18)


@pytest.fixture
def folder(tmp_path, device):
    public, private = keys.generate(device, ALG, SEED)
    (tmp_path / "pub.pem").write_bytes(public.encode())
    (tmp_path / "key.pem").write_bytes(private.encode("seed"))
    (tmp_path / "message").write_bytes(b"a message")
    (tmp_path / "old.sig").write_bytes(b"an old signature")
    return tmp_path


@pytest.fixture
def terminal():
    screen, tty = pty.openpty()
    termios.tcsetwinsize(tty, (24, 80))
    yield screen, tty
    os.close(screen)
    os.close(tty)


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_a_signature_passes_through_pipes_unmixed(folder, device, name):
    message = random.Random(1).randbytes(200_001)
    signed = spawn(folder, f"sign --key key.pem --in - --out {name} --deterministic", input=message)
    assert signed.stdout == device.sign(ALG, SEED, message, rnd=bytes(32))
    assert signed.stderr.startswith(b"signed: ") and signed.stderr.count(b"\n") == 1
    (folder / "message").write_bytes(message)
    verified = spawn(folder, "verify --pub pub.pem --in message --sig -", input=signed.stdout)
    assert (verified.returncode, verified.stderr) == (0, b"")


def test_keys_pass_through_pipes(folder):
    key = spawn(folder, f"keygen --alg {ALG} --seed {SEED.hex()} --key -").stdout
    assert key == (folder / "key.pem").read_bytes()
    assert spawn(folder, "pubkey --key -", input=key).stdout == (folder / "pub.pem").read_bytes()


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_one_pipe_cannot_feed_two_inputs(folder, name):
    key = (folder / "key.pem").read_bytes()
    result = spawn(folder, f"sign --key - --in {name} --out new.sig", input=key)
    assert result.returncode == 2 and b"same stream" in result.stderr


def test_a_redirection_does_not_hide_that_two_files_are_one(folder):
    before = contents(folder)
    with (folder / "message").open("r+b") as file:
        reading = spawn(folder, "sign --key key.pem --in - --out message --force", stdin=file)
        writing = spawn(folder, "sign --key key.pem --in message --out -", stdout=file)
    assert b"same file" in reading.stderr and b"same file" in writing.stderr
    assert contents(folder) == before


def test_a_terminal_gets_no_binary(folder, terminal):
    result = spawn(folder, "sign --key key.pem --in message --out -", stdout=terminal[1])
    assert result.returncode == 2 and b"terminal" in result.stderr


@pytest.mark.parametrize("words", [VERIFY, "--help", "keygen --key key.pem --pub - --force"])
def test_a_closed_pipe_is_quiet(folder, words):
    before = contents(folder)
    reader, writer = os.pipe()
    os.close(reader)
    result = spawn(folder, words, stdout=writer)
    os.close(writer)
    assert result.stderr == b""
    assert result.returncode == 128 + signal.SIGPIPE or words == "--help"
    assert contents(folder) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("words", [VERIFY, "keygen --key key.pem --pub - --force"])
def test_a_full_disk_gets_one_line(folder, words):
    before = contents(folder)
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        result = spawn(folder, words, stdout=full)
    assert result.returncode == 2
    assert b"No space left" in result.stderr and result.stderr.count(b"\n") == 1
    assert contents(folder) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=str)
def test_an_interrupted_command_is_quiet_and_changes_nothing(folder, number):
    before = contents(folder)
    with subprocess.Popen(
        SIGN_STDIN,
        cwd=folder,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A background job, or one under nohup, inherits ignored signals.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(CHUNK)
        process.send_signal(number)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (128 + number, b"")
    assert contents(folder) == before


def test_a_slow_message_shows_progress_on_a_terminal(folder, terminal):
    screen, tty = terminal
    with subprocess.Popen(SIGN_STDIN, cwd=folder, stdin=subprocess.PIPE, stderr=tty) as process:
        process.stdin.write(CHUNK)
        time.sleep(0.7)
        process.stdin.write(CHUNK)
    assert process.returncode == 0
    assert select.select([screen], [], [], 0)[0]
    assert b"signing" in os.read(screen, 4096)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_memory_does_not_grow_with_the_message(folder):
    def peak_kib_after(process, chunks):
        for _ in range(chunks):
            process.stdin.write(CHUNK)
        with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))

    with subprocess.Popen(SIGN_STDIN, cwd=folder, stdin=subprocess.PIPE) as process:
        early, late = peak_kib_after(process, 2), peak_kib_after(process, 16)
    assert process.returncode == 0
    assert late - early < 1024


def test_a_signature_takes_under_a_second_of_processor_time(folder):
    before = os.times()
    result = spawn(folder, "sign --key key.pem --in message --out new.sig --deterministic")
    after = os.times()
    assert result.returncode == 0
    # Wall time would also measure whatever else the machine is doing.
    user = after.children_user - before.children_user
    assert user + after.children_system - before.children_system < 1
