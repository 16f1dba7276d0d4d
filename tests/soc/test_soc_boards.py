"""Each board's clock, pins and export, and its top level in Verilator, over its UART pins.

test_soc.py has the Basys 3 without its PLL. A small engine keeps these builds short.
"""

import re
from dataclasses import replace

import pytest

from signet.backends.soc import link, simulator
from signet.backends.soc.link import Answer, Link
from signet.backends.soc.simulator import Board, Led
from signet.backends.soc.transport import Kind
from signet.device import SocDevice
from signet.flow import verilator
from signet.flow.builder import Variant
from signet.flow.soc import boards, design
from signet.flow.soc.boards import BASYS3, BOARDS, ULX3S
from signet.spec.errors import InputError
from tests.command_line import refuse, succeed
from verification.support import reference
from verification.support.reference import ML_DSA_44

ENGINE = design.engine("verify-tiny", {"Falcon": 0, "Kernels": 0})
SLOWEST_MHZ = boards.DEFAULT_BAUD * boards.MIN_BIT_CYCLES / 1e6
LINT = ["--lint-only", "-Wno-lint", "-Wno-style", "-Werror-USERERROR"]

each_board = pytest.mark.parametrize("target", BOARDS.values(), ids=BOARDS)


@pytest.fixture(
    scope="module", params=[ULX3S, BASYS3.at(SLOWEST_MHZ)], ids=lambda at: f"{at.name}@{at.mhz:g}"
)
def powered(request):
    with Board(ENGINE, target=request.param, state_seed=1) as board:
        yield board


@pytest.fixture
def board(powered):
    powered.set_baud(boards.DEFAULT_BAUD)
    return powered


def test_signature_verifies_through_the_uart(board):
    """The message fills a frame, which the firmware must read as fast as it arrives."""
    message = bytes(link.DATA_BYTES)
    pk, signature = reference.keys(ML_DSA_44)[0], reference.sign(ML_DSA_44, message)
    device = SocDevice(board)
    assert device.verify(ML_DSA_44, pk, message, signature)
    assert not device.verify(ML_DSA_44, pk, b"", signature)
    assert device.traffic.retries == 0 and board.leds == Led.READY


def test_baud_rates_follow_the_clock(board):
    for baud in (3_000_000, 2_000_000, 921_600, 115_200):
        board.set_baud(baud)
        host, start = Link(board), board.cycles
        assert host.ask(Kind.CANCEL, bytes(100)).answer == Answer.DONE
        on_the_line = host.traffic.line_bytes * 10 / baud * board.target.mhz * 1e6
        assert board.cycles - start == pytest.approx(on_the_line, rel=0.05, abs=3000)
        assert host.traffic.retries == 0


@pytest.mark.parametrize("error", [-0.03, 0.03])
def test_host_whose_clock_is_off(board, error):
    board.set_baud(board.baud, board.baud * (1 + error))
    host = Link(board)
    assert host.ask(Kind.CANCEL, bytes(range(256))).answer == Answer.DONE
    assert host.traffic.retries == 0


def test_rate_that_is_too_fast_for_the_clock_selects_the_first(board, monkeypatch):
    with pytest.raises(InputError, match="at least 96 MHz for 12,000,000 baud"):
        board.set_baud(12_000_000)
    monkeypatch.setattr(boards, "MIN_BIT_CYCLES", 0)
    board.set_baud(12_000_000, host_baud=boards.DEFAULT_BAUD)
    assert Link(board).ask(Kind.CANCEL).answer == Answer.DONE


def test_button_starts_the_firmware_again(board):
    board.press_reset()
    assert board.leds == Led.READY and SocDevice(board).preset.name == ENGINE.name


@each_board
def test_simulated_pll_refuses_settings_for_another_clock(target):
    options = [*simulator.verilator_options(Variant(), target.at(50)), *LINT]
    with pytest.raises(InputError, match="do not make the simulated clock"):
        verilator.run(options, simulator.files(ENGINE, target.at(75)))


def test_rtl_refuses_a_clock_that_is_too_slow_for_the_uart():
    slow = replace(BASYS3, mhz=20)
    with pytest.raises(InputError, match="too low for the UART"):
        verilator.run([*LINT, "--top-module", slow.top], simulator.files(ENGINE, slow))


@pytest.mark.parametrize(
    ("target", "detector_mhz", "vco_mhz"), [(BASYS3, 19, (800, 1600)), (ULX3S, 10, (400, 800))]
)
def test_every_clock_keeps_the_pll_within_its_limits(target, detector_mhz, vco_mhz):
    clocks = target.pll.clocks()
    assert {25e6, 50e6, 60e6, 62.5e6, 75e6, 80e6, 100e6} <= {each.hz for each in clocks}
    for hz, settings in clocks:
        detector = target.pll.oscillator_mhz / settings["InputDivide"]
        vco = detector * settings["Multiply"]
        assert detector >= detector_mhz and vco_mhz[0] <= round(vco, 6) <= vco_mhz[1]
        assert hz == pytest.approx(vco / settings["OutputDivide"] * 1e6, abs=1)


@each_board
def test_top_level_in_the_checkout_has_the_default_clock(target):
    name = f"{target.top}.sv"
    assert target.top_level() == {name: (target.folder / name).read_bytes()}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--board ulx3s --mhz 64", "cannot make 64 MHz: the nearest is 63.889 or 64.062 MHz"),
        ("--mhz 99.9", "the Basys 3's PLL cannot make 99.9 MHz"),
        ("--mhz inf", "the nearest is 400 MHz"),
        *((f"--mhz {mhz}", "the UART needs a clock of at least 24") for mhz in (20, 0, -60, "nan")),
        ("--mhz fast", "--mhz"),
        ("--board arty", "--board"),
    ],
)
def test_impossible_clock_or_board_is_refused(tmp_path, options, cause):
    refuse(tmp_path, f"soc export --out board {options}", cause=cause)


def test_serve_refuses_a_rate_that_its_clock_cannot_make(tmp_path):
    refuse(tmp_path, "soc serve --board ulx3s --baud 12000000", cause="at least 96 MHz")


@each_board
def test_export_has_the_clock_and_names_every_port_in_its_constraints(tmp_path, target):
    succeed(tmp_path, f"soc export --out . --board {target.name} --mhz 66.667 --preset falcon-tiny")
    assert (tmp_path / "server.hex").is_file()
    options = [*LINT, "--top-module", target.top, "-DSIGNET_SIMULATED_HZ=66666666"]
    verilator.run([*options, "-f", f"{target.top}.f", "primitives.sv"], folder=tmp_path)

    top = (tmp_path / f"{target.top}.sv").read_text()
    bits = sorted(
        f"{name}[{bit}]" if high else name
        for high, name in re.findall(r"put +logic +(?:\[(\d):0\])? *(\w+)", top)
        for bit in range(int(high or 0) + 1)
    )
    constraints = (tmp_path / target.pins).read_text()
    assert "*" not in constraints
    for setting in ("PACKAGE_PIN|LOCATE", "LVCMOS33"):
        lines = [line for line in constraints.splitlines() if re.search(setting, line)]
        assert sorted(re.search(r"\w+_[io]\b(\[\d\])?", line)[0] for line in lines) == bits
    pins = re.findall(r'(?:PACKAGE_PIN |SITE ")(\w+)', constraints)
    assert len(set(pins)) == len(bits)
