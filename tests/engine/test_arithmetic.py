"""The modules that save logic by number theory, each in a bench of its own in rtl/."""

import subprocess
from pathlib import Path

import pytest

from signet.flow import builder, sources

BENCHES = sorted((Path(__file__).parent / "rtl").glob("*_bench.sv"))


@pytest.mark.parametrize("bench", BENCHES, ids=lambda path: path.stem)
def test_bench(bench, tmp_path, request):
    rtl = {name: text for name, text in sources.read().items() if "signet_program.sv" not in name}
    command = [builder.bench(bench, rtl, tmp_path), "+verilator+seed+1"]
    if request.config.getoption("--builds") == "all":
        command.append("+every")
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "all right" in result.stdout
