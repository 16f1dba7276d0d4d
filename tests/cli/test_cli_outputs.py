"""Outputs that are already open, standard streams that are closed, and runs that are stopped."""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from signet import files
from signet.pki import keys
from tests.command_line import COMMAND, contents, mode, refuse, run, spawn, succeed
from verification.support import reference
from verification.support.reference import ML_DSA_44, SEED

PK, _ = reference.keys(ML_DSA_44)
MESSAGE = b"a message"
SIGNATURE = reference.sign(ML_DSA_44, MESSAGE)
SIGN = "sign --key key.pem --in message --deterministic"
KEYGEN = f"keygen --alg ML-DSA-44 --seed {SEED.hex()}"
LOG = b"an earlier line\n"
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]


@pytest.fixture
def folder(tmp_path, device):
    (tmp_path / "pub.pem").write_bytes(keys.PublicKey(ML_DSA_44, PK).encode())
    (tmp_path / "key.pem").write_bytes(keys.PrivateKey(ML_DSA_44, SEED).encode())
    (tmp_path / "message").write_bytes(MESSAGE)
    (tmp_path / "log").write_bytes(LOG)
    return tmp_path


def redirected(folder, words):
    script = f"{shlex.join(COMMAND)} {words}"
    return subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, timeout=600)


@pytest.mark.parametrize("words", ["/dev/stdout --force >> log", "/dev/stderr 2>> log"])
def test_a_standard_stream_that_appends_keeps_its_log(folder, words):
    result = redirected(folder, f"{SIGN} --out {words}")
    assert (result.stdout + result.stderr).startswith(b"signed: ")
    assert (folder / "log").read_bytes() == LOG + SIGNATURE


@pytest.mark.parametrize(
    "name", ["/dev/fd/{}", "/proc/self/fd/{}", "/proc/thread-self/fd/{}", "link", "fds/{}"]
)
def test_a_descriptor_is_written_at_its_position(folder, name):
    with (folder / "log").open("wb", buffering=0) as log:
        (folder / "fds").symlink_to("/dev/fd")
        (folder / "link").symlink_to(f"fds/{log.fileno()}")
        log.write(LOG)
        succeed(folder, f"{SIGN} --force --out", name.format(log.fileno()))
        log.write(b"a later line")
    assert (folder / "log").read_bytes() == LOG + SIGNATURE + b"a later line"


def test_a_descriptor_of_another_process_is_appended_to(folder):
    with (folder / "log").open("ab") as log:
        spawn(folder, f"{SIGN} --force --out /proc/{os.getpid()}/fd/{log.fileno()}", check=True)
    assert (folder / "log").read_bytes() == LOG + SIGNATURE


def test_keys_and_traces_go_to_descriptors_and_stay_private(folder):
    with (folder / "log").open("ab") as log, (folder / "old.fst").open("wb") as wave:
        wave.write(LOG)
        wave.flush()
        (folder / "wave.fst").symlink_to(f"/dev/fd/{wave.fileno()}")
        succeed(folder, f"{KEYGEN} --force --key /dev/fd/{log.fileno()} --trace wave.fst")
    assert (folder / "log").read_bytes() == LOG + (folder / "key.pem").read_bytes()
    trace = (folder / "old.fst").read_bytes()
    assert trace.startswith(LOG) and len(trace) > 10_000
    assert (mode(folder / "log"), mode(folder / "old.fst")) == (0o600, 0o600)


def test_a_descriptor_for_reading_is_not_replaced(folder):
    with (folder / "log").open("rb") as log:
        refuse(folder, f"{SIGN} --force --out /dev/fd/{log.fileno()}", cause="only for reading")


def test_a_trace_does_not_share_standard_output_with_the_report(folder):
    result = redirected(folder, f"{KEYGEN} --key new --force --trace /dev/stdout >> log")
    assert result.returncode == 2 and b"not standard output" in result.stderr
    assert (folder / "log").read_bytes() == LOG


def test_the_report_is_dropped_if_outputs_take_both_streams(folder):
    result = spawn(folder, f"{KEYGEN} --key /dev/stdout --pub /dev/stderr")
    assert result.stdout == (folder / "key.pem").read_bytes()
    assert result.stderr == (folder / "pub.pem").read_bytes()


@pytest.mark.parametrize(
    "words", ["- > new 2>&-", "/dev/fd/3 3> new >&- 2>&- <&-", "new >&-"], ids=str
)
def test_a_closed_stream_sends_no_report_into_an_output(folder, words):
    assert redirected(folder, f"{SIGN} --out {words}").returncode == 0
    assert (folder / "new").read_bytes() == SIGNATURE


def test_a_closed_stream_sends_no_error_into_an_output(folder):
    result = redirected(folder, f"{SIGN} --alg ML-DSA-87 --out - 2>&-")
    assert (result.returncode, result.stdout) == (2, b"")


@pytest.mark.parametrize("words", ["/dev/stdin --out new <&-", "message --out - >&-"])
def test_a_closed_stream_is_neither_a_message_nor_an_output(folder, words):
    result = redirected(folder, f"sign --key key.pem --in {words}")
    assert result.returncode == 2 and b"it is closed" in result.stderr


@pytest.fixture
def default_signals():
    """A background job, or one under nohup, inherits ignored signals."""
    before = {number: signal.signal(number, signal.SIG_DFL) for number in STOPS}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("number", [signal.SIGQUIT, signal.SIGKILL], ids=str)
def test_a_stopped_command_leaves_no_trace(folder, tmp_path_factory, default_signals, number):
    before = contents(folder)
    words = "sign --key key.pem --in - --out log --force --prehash SHA-512 --trace wave.fst"
    environment = {**os.environ, "TMPDIR": str(tmp_path_factory.mktemp("scratch"))}
    with subprocess.Popen(
        [*COMMAND, *words.split()], cwd=folder, stdin=subprocess.PIPE, env=environment
    ) as process:
        process.stdin.write(bytes(1 << 18))  # More than a pipe holds, so the command is reading.
        process.send_signal(number)
    assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
    assert contents(folder) == before


def test_ctrl_c_after_any_system_call_leaves_all_outputs_or_none(tmp_path, default_signals):
    old, new = {"a": b"old"}, {"a": b"new", "b": b"new"}

    def write_and_interrupt(calls_left):
        def count(_, event, function):
            nonlocal calls_left
            if event == "c_return" and function.__module__ == "posix":
                calls_left -= 1
                if calls_left == 0:
                    signal.raise_signal(signal.SIGINT)

        with suppress(KeyboardInterrupt):
            try:
                sys.setprofile(count)
                with files.Outputs({}, force=True) as outputs:
                    for name, data in new.items():
                        outputs.add(name, str(tmp_path / name)).write(data)
            finally:
                sys.setprofile(None)
        return calls_left <= 0

    moment, outcomes = 0, []
    while True:
        moment += 1
        (tmp_path / "a").write_bytes(b"old")
        (tmp_path / "b").unlink(missing_ok=True)
        if not write_and_interrupt(moment):
            break
        outcomes.append({path.name: data for path, data in contents(tmp_path).items()})
        assert outcomes[-1] in (old, new), moment
    assert old in outcomes and new in outcomes


ODD = "odd\033]0;title\a\x9b2J\u202e'%s"


@pytest.mark.parametrize(
    "words",
    [
        ["sign", "--key", "key.pem", ODD, "--force"],
        ["sign", "--key", "key.pem", "message", f"--{ODD}"],
        ["sign", "--key", ODD, "message"],
        ["verify", "--pub", "pub.pem", ODD, "message"],
        ["keygen", "--key", "new", "--device", ODD],
        ["kat", ODD],
        ["demo", "--alg", "ML-DSA-44", ODD],
    ],
    ids=lambda words: ascii(" ".join(words)),
)
def test_a_name_cannot_steer_the_terminal(folder, words):
    (folder / ODD).write_bytes(MESSAGE)
    result = run(folder, "", *words)
    assert "odd" in result.out + result.err
    assert (result.out + result.err).replace("\n", "").isprintable()


def test_the_demos_command_names_an_odd_file_correctly(folder):
    (folder / ODD).write_bytes(MESSAGE)
    lines = succeed(folder, "demo --alg ML-DSA-44", ODD).out.splitlines()
    word = next(line for line in lines if "signet demo" in line).partition("ML-DSA-44 ")[2]
    printed = subprocess.check_output(["sh", "-c", f"printf %s {word}"])
    assert word.isprintable() and Path(os.fsdecode(printed)).name == ODD
