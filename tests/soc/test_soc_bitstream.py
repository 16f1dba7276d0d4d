"""`signet soc export --bitstream`, through the real tools, with a stand-in for the SoC."""

import re
from pathlib import Path

import pytest

from signet.flow import sources
from signet.flow.soc import bitstream, boards, design
from signet.flow.synth import nextpnr
from tests.command_line import contents, refuse, run, succeed

EXPORT = "soc export --board ulx3s --bitstream --out board"


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    kept = ("soc/signet_soc_pkg.sv", "soc/signet_board_reset.sv")
    rtl = {name: sources.read_soc()[name] for name in kept}
    rtl["stand_in.sv"] = Path(__file__).with_name("stand_in.sv").read_bytes()
    monkeypatch.setattr(design, "rtl", lambda build, target: rtl | target.top_level())


def test_bitstream_is_for_the_85f_with_its_pll_at_60_mhz(tmp_path):
    printed = succeed(tmp_path, EXPORT).out
    assert "meets its timing at 60 MHz" in printed and "No board has run it" in printed
    log = Path(re.search(r"log: (.*)", printed)[1]).read_text()
    # nextpnr works this clock out from the PLL's settings.
    assert "PASS at 60.00 MHz" in log and "out of legal range" not in log

    nextpnr.run("ecpunpack", ["signet_ulx3s.bit", "unpacked"], tmp_path / "board")
    unpacked = (tmp_path / "board" / "unpacked").read_text()
    assert ".device LFE5U-85F\n" in unpacked and "MODE EHXPLLL" in unpacked
    words = {name: int(bits, 2) for name, bits in re.findall(r"word: (\w+) ([01]+)", unpacked)}
    # The device holds each divider less one, and omits the zeros.
    divide, multiply, output = (words.get(f"CLK{each}_DIV", 0) + 1 for each in ("I", "OP", "OS"))
    assert 25 / divide * multiply / output == 60 and words["ICP_CURRENT"] == 12


def test_missed_clock_is_an_error_and_changes_no_file(tmp_path):
    missed = run(tmp_path, f"{EXPORT} --mhz 400")
    assert (missed.status, missed.out, contents(tmp_path)) == (2, "", {})
    allowed = re.search(r"misses its timing at 400 MHz.* allow ([\d.]+) MHz", missed.err)
    assert 60 < float(allowed[1]) < 400
    log = Path(re.search(r"\(see (.*)\)", missed.err)[1])
    assert "FAIL at 400.00 MHz" in log.read_text() and not list(log.parent.glob("*.bit"))

    succeed(tmp_path, EXPORT)
    refuse(tmp_path, f"{EXPORT} --mhz 400 --force", cause="misses its timing")


def test_hold_violation_is_a_miss(tmp_path, monkeypatch):
    """No design of ours has one, so the warning is added to a copy of a real run."""
    routed = bitstream.run(design.engine(), boards.ULX3S).log.parent
    for path in filter(Path.is_file, routed.iterdir()):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    with (tmp_path / "nextpnr.log").open("a") as log:
        print("Warning: Hold/min time violation for clock 'posedge clk':", file=log)
    monkeypatch.setattr(bitstream.yosys, "run", lambda *_, **__: tmp_path)
    refuse(tmp_path, EXPORT, cause="violates a hold time")


def test_refusals_come_before_the_tools_run(tmp_path, monkeypatch):
    monkeypatch.delattr(bitstream.yosys, "run")
    refuse(tmp_path, "soc export --bitstream --out board", cause="only Vivado can build")
    (tmp_path / "board").mkdir()
    (tmp_path / "board" / "signet_ulx3s.bit").write_bytes(b"older")
    refuse(tmp_path, EXPORT, cause="signet_ulx3s.bit already exists")
