"""The modules that save logic by number theory, each in a bench of its own in rtl/."""

import subprocess
from pathlib import Path

import pytest

from signet import sources
from signet.toolchain import VERILATOR

BENCHES = sorted((Path(__file__).parent / "rtl").glob("*_bench.sv"))


@pytest.mark.parametrize("bench", BENCHES, ids=lambda path: path.stem)
def test_bench(bench, tmp_path, request):
    files = [sources.RTL / name for name in sources.read() if "signet_program.sv" not in name]
    options = [
        "--binary",
        "--top-module",
        bench.stem,
        "-o",
        "bench",
        "-MAKEFLAGS",
        "OPT_GLOBAL=-O0",
    ]
    options += ["-Wall", "-Wno-UNUSEDPARAM", "-Wno-PROCASSINIT"]
    VERILATOR.run("verilator_bin", [*options, *files, bench], tmp_path)
    command = [tmp_path / "obj_dir" / "bench", "+verilator+seed+1"]
    if request.config.getoption("--builds") == "all":
        command.append("+every")
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "all right" in result.stdout
