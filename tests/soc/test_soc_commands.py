"""The `signet` command on the SoC: simulated, on a serial port, and exported for Vivado."""

import os
import re
import subprocess
import threading
from contextlib import closing

import pytest

from signet import Device
from signet.backends.soc import port
from signet.backends.soc.simulator import Board
from signet.backends.soc.terminal import Terminal
from signet.flow import sources
from signet.flow.soc import design
from signet.flow.toolchain import VERILATOR
from signet.measure.soc.bench_report import Exchange, Report
from signet.pki import keys
from signet.spec.errors import LinkError
from tests.command_line import COMMAND, SEED, refuse, run, succeed
from verification.support import reference
from verification.support.reference import ML_DSA_44

ENGINE = "compact+MatrixCores=0+Overlap=0+Falcon=1+Kernels=1"
FASTEST = max(design.BAUD_RATES)
PK, SK = reference.keys(ML_DSA_44)
SIGNATURE = reference.sign(ML_DSA_44, b"message")


@pytest.fixture(scope="module")
def terminal():
    """The simulated board behind a pseudo-terminal."""
    stop = threading.Event()
    with Board(design.engine(), baud=FASTEST) as board, closing(Terminal(board)) as served:
        thread = threading.Thread(target=served.serve, args=[stop])
        thread.start()
        yield f"{served.path}@{FASTEST}"
        stop.set()
        thread.join()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine may starve the simulation, and no test here waits for a silence."""
    monkeypatch.setattr(port, "SILENCE_SECONDS", 60)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "message").write_bytes(b"message")
    (tmp_path / "public.pem").write_bytes(keys.PublicKey(ML_DSA_44, PK).encode())
    return tmp_path


@pytest.mark.parametrize("name", ["port", pytest.param("soc", marks=pytest.mark.extended)])
def test_commands_give_the_same_files_and_verdicts(folder, request, name):
    device = request.getfixturevalue("terminal") if name == "port" else f"soc@{FASTEST}"
    keygen = f"keygen --alg ML-DSA-44 --seed {SEED.hex()} --key key --pub pub"
    succeed(folder, f"{keygen} --device {device}")
    assert (folder / "pub").read_bytes() == (folder / "public.pem").read_bytes()
    succeed(folder, f"sign --key key --deterministic message --device {device}")
    assert (folder / "message.sig").read_bytes() == SIGNATURE

    (folder / "other").write_bytes(b"other")
    (folder / "other.sig").write_bytes(SIGNATURE)
    result = run(folder, f"verify --pub pub message other --device {device}")
    assert result.status == 1
    assert re.findall(r"^(\w+): (\w+)", result.out, re.MULTILINE) == [
        ("valid", "message"),
        ("invalid", "other"),
    ]


def test_key_stays_on_the_device_between_commands(folder, terminal):
    sign = f"sign --kept-key --deterministic message --device {terminal}"
    refuse(folder, sign, cause="keeps no key")
    keep = f"soc keep --alg ML-DSA-44 --seed {SEED.hex()} --device {terminal}"
    succeed(folder, f"{keep} --pub pub")
    assert (folder / "pub").read_bytes() == (folder / "public.pem").read_bytes()
    refuse(folder, keep, cause="already keeps a key")

    succeed(folder, sign)
    assert (folder / "message.sig").read_bytes() == SIGNATURE
    status = succeed(folder, f"soc status --pub again --device {terminal}").out
    assert ENGINE in status and "kept key: ML-DSA-44" in status
    assert (folder / "again").read_bytes() == (folder / "pub").read_bytes()

    succeed(folder, f"soc forget --device {terminal}")
    refuse(folder, f"soc status --pub none --device {terminal}", cause="keeps no key")


def test_command_works_after_a_host_that_died_in_mid_frame(folder, terminal):
    dying = os.open(terminal.partition("@")[0], os.O_WRONLY | os.O_NOCTTY)
    os.write(dying, b"\xc0half a frame\xdb")
    os.close(dying)
    assert "passed" in succeed(folder, f"soc status --device {terminal}").out


def test_wrong_device_is_refused(folder, terminal):
    keygen = "keygen --key key --device"
    refuse(folder, keygen, folder / "ttyUSB9", cause="no such port")
    refuse(folder, keygen, folder / "message", cause="not a serial port")
    refuse(folder, f"{keygen} soc@1234", cause="no baud rate '1234'")
    refuse(folder, f"{keygen} {terminal} --preset tiny", cause=f"has {ENGINE}, not")
    refuse(folder, f"{keygen} {terminal} --trace wave.fst", cause="needs a simulation")
    for device in ("sim", "soc"):
        refuse(folder, f"soc keep --device {device}", cause="signet soc serve")
    with Device.open(terminal):
        refuse(folder, f"{keygen} {terminal}", cause="another program")


def test_port_that_is_silent_or_unplugged(monkeypatch):
    monkeypatch.setattr(port, "SILENCE_SECONDS", 0.01)
    near, far = os.openpty()
    with pytest.raises(LinkError, match="does not answer at 115,200 baud"):
        Device.open(f"{os.ttyname(far)}@115200")
    with closing(port.Port(os.ttyname(far), 9600)) as line:
        os.close(near)
        os.close(far)
        with pytest.raises(LinkError, match="cannot read from"):
            line.read()
        with pytest.raises(LinkError, match="cannot write to"):
            line.write(b"x")


def test_serve_names_its_port(folder):
    with subprocess.Popen([*COMMAND, "soc", "serve"], stdout=subprocess.PIPE, text=True) as server:
        try:
            path = server.stdout.readline().split()[-1]
            assert "kept key: none" in succeed(folder, f"soc status --device {path}").out
        finally:
            server.terminate()


@pytest.mark.extended
def test_waveform_of_the_soc(folder):
    succeed(folder, f"keygen --alg ML-DSA-44 --key key --device soc@{FASTEST} --trace wave.fst")
    assert (folder / "wave.fst").stat().st_size > 100_000


# Vivado's commands do nothing here, but those that read a file need it to exist.
_VIVADO = """
proc unknown {command args} {
    if {[string match read_* $command] && ![file isfile [lindex $args end]]} {error "no $args"}
    if {$command eq "get_property"} {return $::slack}
    puts "$command $args"
}
set slack [lindex $argv 0]
source board/build.tcl
"""


def test_export_has_all_that_vivados_script_names(tmp_path):
    succeed(tmp_path, "soc export --out board --preset tiny")
    board = tmp_path / "board"
    assert "parameter int MatrixCores = 0" in (board / "soc" / "signet_soc.sv").read_text()
    lint = ["--lint-only", "-Wno-lint", "-Wno-style", "--top-module", design.TOP]
    VERILATOR.run("verilator_bin", [*lint, "-f", f"{design.TOP}.f"], board)

    top = (board / f"{design.TOP}.sv").read_text()
    assert (board / re.search(r'Firmware = "(.*)"', top)[1]).is_file()

    (tmp_path / "vivado.tcl").write_text(_VIVADO)
    tcl = [VERILATOR.find("tclsh"), "vivado.tcl"]
    met, missed = (
        subprocess.run([*tcl, slack], cwd=tmp_path, capture_output=True, text=True)
        for slack in ("0.1", "-0.1")
    )
    assert met.returncode == 0 and "write_bitstream" in met.stdout, met.stderr
    assert "misses its timing" in missed.stderr and "write_bitstream" not in missed.stdout
    refuse(tmp_path, "soc export --out board", cause="already exists")


def test_manual_has_every_rate_by_its_switches():
    manual = (sources.ROOT / "docs" / "soc.md").read_text()
    listed = re.findall(r"`([01]{4})` \| ([\d,]+)", manual)
    rates = {int(switches, 2): int(rate.replace(",", "")) for switches, rate in listed}
    assert rates == dict(enumerate(design.BAUD_RATES))


def test_dang_and_luc_stand_beside_our_uart_totals_and_our_losses_are_stated():
    manual = (sources.ROOT / "docs" / "soc.md").read_text()
    table = [line.split(" | ") for line in manual.splitlines() if line.count("|") == 9]
    table = table[2:7]
    names = ("keygen_kept", "sign_kept", "keygen", "sign", "verify")
    totals = (int(row[4].replace(",", "")) for row in table)
    exchanges = [Exchange(*row, 0, 0, 0) for row in zip(names, totals, strict=True)]
    report = Report(design.engine(), design.DEFAULT_BAUD, exchanges)

    theirs = [2654, 2.695, 2654, 2.695, 1.105]
    assert [row["dang_luc_ms"] for row in report.json()["exchanges"]] == theirs
    assert [float(row[-1].strip(" |").replace(",", "")) for row in table] == theirs
    assert re.search(r"^Verification .* 1\.105$", report.text(), re.MULTILINE)
    losses = dict(re.findall(r"(.*): we lose, and take ([\d.]+ times)", report.text()))
    assert [*losses] == ["Signing, kept key", "Signing", "Verification"]
    assert all(ratio in manual for ratio in losses.values())
