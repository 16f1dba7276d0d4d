"""Runs the cocotb tests in bus/ on the wrappers, around a stand-in for the engine."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import cocotb
import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from signet.flow import cache
from signet.flow.toolchain import VERILATOR
from tests.bus import stand_in

BUS = Path(__file__).parent
TOP = "benches"

# Side by side in one simulator, each with its ports as variables.
INSTANCES = {
    "axi": (
        "signet_axi",
        ".Streams(1), .KeyPort(1), .Verify(0), .Falcon(1), .MacMultipliers(8), .Overlap(2), "
        ".MaxDsps(70000), .MaxAttempts(1234), .QTesla(1)",
    ),
    "plain_axi": ("signet_axi", ""),
    **{bus: (f"signet_{bus}", ".Streams(1)") for bus in ("wishbone", "apb", "ahb")},
    "ap_ctrl": ("signet_ap_ctrl", ".KeyPort(1)"),
    "filter": ("signet_public_filter", ""),
}


def rtl():
    files = stand_in.rtl()
    text = ""
    for name, (module, parameters) in INSTANCES.items():
        ports = re.findall(
            r"^ +(?:in|out)put +([^,/\n]*)", files[f"bus/{module}.sv"].decode(), re.M
        )
        # A bench that no test drives stays in reset, or its random state would trip assertions.
        ports = [f"{port} = 0" if "rst_n" in port else port for port in ports]
        # The only slave on its bus.
        ports = [
            f"wire {port} = s_ahb_hreadyout" if port.endswith("hready") else port for port in ports
        ]
        ports.sort(key=lambda port: port.startswith("wire"))
        text += f"module {name}_bench; import signet_mldsa_pkg::*; {';'.join(ports)};"
        text += f" {module} #({parameters}) u(.*); endmodule\n"
    text += f"module {TOP}; {' '.join(f'{name}_bench {name}();' for name in INSTANCES)} endmodule\n"
    return {**files, f"{TOP}.sv": text.encode()}


def compile_into(folder):
    # Verilator's makefiles refuse a path with a space, which the cache's may have.
    with tempfile.TemporaryDirectory() as scratch:
        work, files = Path(scratch), rtl()
        cache.write_files(work, files)
        get_runner("verilator").build(
            sources=[work / name for name in files],
            hdl_toplevel=TOP,
            build_dir=work / "build",
            build_args=["-Wno-fatal", "--assert", "--x-initial", "unique", "--output-split", "0"],
            timescale=("1ns", "1ns"),
        )
        shutil.copy(work / "build" / TOP, folder)


@pytest.mark.parametrize("cases", ["axi_cases", "adapter_cases", "ap_ctrl_cases", "filter_cases"])
def test_protocol(cases, seed, tmp_path, monkeypatch):
    monkeypatch.delenv("VERILATOR_ROOT", raising=False)
    monkeypatch.setenv("PATH", VERILATOR.environment()["PATH"])
    # The runner gives this Python's library path to the one that Verilator's makefile calls.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0")
    monkeypatch.syspath_prepend(BUS)
    key = cache.fingerprint(rtl(), cocotb.__file__, cocotb.__version__, VERILATOR.identity())
    results = get_runner("verilator").test(
        cases,
        TOP,
        hdl_toplevel_lang="verilog",
        build_dir=cache.entry(f"simulators/wrappers-{key}", compile_into),
        test_dir=tmp_path,
        seed=seed,
        plusargs=["+verilator+rand+reset+2", f"+verilator+seed+{seed}"],
        extra_env={"COCOTB_LOG_LEVEL": "WARNING"},
    )
    ran, failed = get_results(results)
    written = (BUS / f"{cases}.py").read_text().count("@test\n")
    assert ran >= (1 if "COCOTB_TEST_FILTER" in os.environ else written) and not failed


def test_an_assertion_stops_a_master_that_breaks_the_rules(seed, tmp_path, monkeypatch, capfd):
    with pytest.raises((SystemExit, RuntimeError)):
        test_protocol("misuse_cases", seed, tmp_path, monkeypatch)
    assert "a_master_holds_write" in capfd.readouterr().out
