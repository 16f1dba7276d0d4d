"""`signet synth --target asic` and `signet energy`, on the smallest engines."""

import json
import shutil

import pytest

from signet import Device
from signet.flow.synth import asic, liberty, opensta
from signet.measure.energy import netlist
from signet.measure.energy.gates import GateSimulator
from signet.spec import presets
from signet.spec.algorithms import FALCON
from tests.command_line import refuse, succeed
from verification.support import falcon_reference

pytestmark = pytest.mark.skipif(
    not (liberty.DEFAULT.exists() and shutil.which("sta")),
    reason="Debian's opensta and qflow-tech-osu018 are not installed",
)


@pytest.fixture(scope="module")
def cells():
    return asic.run(presets.FALCON_TINY)


def test_cells_of_the_library():
    library = liberty.load(None)
    assert library.nand2_area == 24
    assert library.cells["XOR2X1"].outputs == {"Y": 0b0110}
    assert library.cells["AOI21X1"].outputs == {"Y": 0b0000_0111}
    assert library.cells["DFFPOSX1"] == (96, ["CLK", "D"], {"Q": 0b1111_0000}, 0b1100_1100)
    assert library.cells["DFFSR"].outputs == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("not a library", "not a Liberty file"), ("library(empty) {}", "must have an inverter")],
)
def test_bad_library(tmp_path, text, cause):
    (tmp_path / "my cells.lib").write_text(text)
    refuse(tmp_path, "synth --target asic --liberty", "my cells.lib", cause=cause)


def test_bad_options(tmp_path):
    refuse(tmp_path, "synth --liberty x.lib", cause="--target asic")
    refuse(tmp_path, "energy --liberty absent.lib", cause="cannot read")
    refuse(tmp_path, "energy --preset tiny --alg Falcon-512", cause="tiny has no Falcon-512")


@pytest.mark.extended
def test_gates_and_memories_are_counted_apart(tmp_path):
    report = json.loads(succeed(tmp_path, "synth --target asic --preset falcon-tiny --json").out)
    modules = {module["name"]: module for module in report["modules"]}
    # Keccak's state, a block on its way in, and one on its way out.
    assert 0 < modules["hash"]["flip_flops"] - (1600 + 2 * 1088) < 400
    assert modules["banks"]["ram_bits"] == 22 * 256 * 14
    assert modules["banks"]["gate_equivalents"] < modules["banks"]["ram_bits"] / 10
    assert [name for name, module in modules.items() if module["rom_bits"]] == ["sequencer"]
    assert modules["the rest"]["gate_equivalents"] < report["gate_equivalents"] / 100
    assert 2 < report["period_ns"] < 10


@pytest.mark.long
def test_netlist_gives_pqcleans_verdicts_in_the_rtls_cycles(cells):
    case = falcon_reference.signed(FALCON[0])
    gates = GateSimulator(netlist.read(cells.folder, cells.library))
    with Device(gates, cells.preset) as device, Device.open(preset=cells.preset) as rtl:
        for msg in (case.msg, b"another"):
            arguments = case.alg, case.pk, msg, case.signature()
            verdict = falcon_reference.pqclean_verdict(*arguments)
            assert device.verify(*arguments) == rtl.verify(*arguments) == verdict
            assert device.cycles == rtl.cycles


@pytest.mark.extended
def test_energy(tmp_path, cells):
    # By the library's tables, a flip-flop's clock pin takes 0.12 to 0.26 pJ at sharp edges.
    clocks = sorted(price.each_cycle for price in opensta.energies(cells.folder).values())
    assert clocks[-cells.total.flip_flops] > 0.1e-12 and clocks[-1] < 0.3e-12
    small, large = (
        json.loads(succeed(tmp_path, f"energy --preset falcon-tiny --json --alg {alg}").out)
        for alg in FALCON
    )
    for part in ("logic_uj", "clock_uj", "memory_uj"):
        ratio = large["operations"]["verify"][part] / small["operations"]["verify"][part]
        assert 1.7 < ratio < 3, part


@pytest.mark.long
def test_netlist_of_a_signer_makes_the_rtls_keys_and_signatures(tmp_path):
    """`signet energy` refuses a netlist with another answer."""
    report = json.loads(succeed(tmp_path, "energy --preset tiny --alg ML-DSA-44 --json").out)
    spent = report["operations"]
    assert spent["sign"]["uj"] > 3 * max(spent["keygen"]["uj"], spent["verify"]["uj"])
