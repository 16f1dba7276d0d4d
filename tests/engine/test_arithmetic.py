"""The modules that save logic by number theory, each in a bench of its own in rtl/."""

import subprocess
from pathlib import Path

import pytest

from signet.flow import builder, sources
from signet.flow.synth import nextpnr

BENCHES = sorted((Path(__file__).parent / "rtl").glob("*_bench.sv"))


@pytest.mark.parametrize("bench", BENCHES, ids=lambda path: path.stem)
def test_bench(bench, tmp_path, request):
    run(bench, tmp_path, request)


def test_products_on_the_ecp5s_narrow_multipliers(tmp_path, request):
    bench = next(each for each in BENCHES if each.stem == "product_bench")
    run(bench, tmp_path, request, *(f"-D{name}" for name in nextpnr.DEFINES))


def run(bench, tmp_path, request, *options):
    rtl = {name: text for name, text in sources.read().items() if "signet_program.sv" not in name}
    command = [builder.bench(bench, rtl, tmp_path, *options), "+verilator+seed+1"]
    if request.config.getoption("--builds") == "all":
        command.append("+every")
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "all right" in result.stdout
