"""Each kind of export passes the test bench that it carries, by the commands on its own page."""

import json
import re
import shlex
import shutil
from functools import partial
from xml.etree import ElementTree

import pytest
from peakrdl_ipxact import IPXACTImporter
from systemrdl import RDLCompiler

from signet.flow import export, toolchain, verilator
from signet.flow.export import testbench
from signet.schemes import COMMANDS
from signet.spec.ports import Op
from tests.command_line import refuse, succeed
from verification.support.peripheral import REGS

QUICKLY = ["-MAKEFLAGS", "OPT_FAST=-O0", "-MAKEFLAGS", "OPT_GLOBAL=-O0"]
long = partial(pytest.param, marks=pytest.mark.long)


def run_page(folder):
    compile_, run = map(
        shlex.split, re.findall(r"(?m)^    (.*)", (folder / "README.md").read_text())
    )
    if compile_[0] == "verilator":
        verilator.run([*compile_[1:], *QUICKLY], folder=folder)
    elif not shutil.which(compile_[0]):
        pytest.skip("Icarus Verilog is not installed")
    else:
        toolchain.execute("Icarus", compile_, folder)
    printed = toolchain.execute("the test bench", run, folder)
    return [line for line in printed.splitlines() if not line.startswith("- ")]


def test_a_verifier_accepts_and_refuses_and_a_wrong_answer_fails(tmp_path):
    succeed(tmp_path, "export --out . --preset verify-nano")
    *checks, verdict = run_page(tmp_path)
    assert verdict == "PASS" and ["refuses" in line for line in checks] == [False, True]

    bench = tmp_path / testbench.FILE
    bench.write_text(re.sub(r"(rows\[9\] = )", r"\1~", bench.read_text()))
    assert run_page(tmp_path)[-1] == "FAIL"


@pytest.mark.extended
@pytest.mark.parametrize(
    "options",
    [
        "--top ap_ctrl --preset tiny",
        "--top axi --streams --key-port --block-design --preset verify-nano --param Hashes=1",
        long("--top wishbone --preset falcon-tiny"),
        long("--top apb --preset verify-nano --param Hashes=1"),
        long("--top ahb --preset verify-nano --param Hashes=1"),
        long(
            "--preset tiny --param Kernels=1 --param KeyCache=1 --param QTesla=1 --param Round3=1"
        ),
        long("--top axi --key-port --block-design --preset masked"),
        long("--language verilog --preset masked --param KeyGen=0 --param Verify=0"),
        "--language verilog --top apb --preset falcon-tiny",
    ],
)
def test_other_exports(tmp_path, options):
    succeed(tmp_path, f"export --out . {options}")
    assert run_page(tmp_path)[-1] == "PASS"


def test_there_is_an_answer_for_every_operation():
    cases = json.loads(testbench.ANSWERS.read_bytes())
    answered = {COMMANDS[case["op"], case["alg"]].entry.section for case in cases}
    assert answered == {command.entry.section for command in COMMANDS.values()}
    assert {case["op"] for case in cases if case["alg"] == 0} == set(Op)


def test_only_the_files_of_the_build_are_written(tmp_path):
    used = export.run("falcon-tiny", tmp_path / "used").files
    assert not [name for name in used if re.search("qtesla|mldsa/.*(?<!pkg).sv|bus/|folded", name)]
    every = export.run("falcon-tiny", tmp_path / "all", all_files=True).files
    assert set(used) < set(every)
    options = ["--lint-only", "--top-module", "signet_engine", "-GVerify=1", "-GMaxDsps=4"]
    verilator.run([*options, "-f", "signet.f"], folder=tmp_path / "all")


def test_an_export_has_its_ports_and_no_path_of_this_machine(tmp_path):
    export.run("verify-nano", tmp_path, language="Verilog", top="ahb")
    text, page = ((tmp_path / name).read_text() for name in ("signet.v", "README.md"))
    ports = (
        re.search(r"module signet_ahb ?\((.*?)\);", text, re.DOTALL)[1].replace(",", " ").split()
    )
    assert sorted(ports) == sorted(re.findall(r"\| `(\w+)`", page))
    assert ".sv" not in text and text.count("module signet_ram ") == 1
    assert not re.findall(r"(?m)^  reg .*\] (?!rom|_\d+_)(\S+) +\[\d+:\d+\];", text)
    toolchain.YOSYS.run("yosys", ["-q", "-p", "read_verilog signet.v; hierarchy -check"], tmp_path)


def test_block_design(tmp_path):
    succeed(tmp_path, "export --out . --preset verify-nano --top axi --streams --block-design")
    options = ["--lint-only", "--top-module", "signet_block", "+1364-2005ext+v"]
    verilator.run([*options, "-f", "signet.f", "signet_block.v"], folder=tmp_path)
    shell = (tmp_path / "signet_block.v").read_text()
    assert "ASSOCIATED_BUSIF S_AXIL:S_AXIS:M_AXIS" in shell and "wire key_" not in shell

    tree = ElementTree.parse(tmp_path / "component.xml")
    ports = [each.text for each in tree.iterfind(".//{*}port/{*}name")]
    assert ports == re.findall(r"put wire (?:\[.*?\] )?(\w+)", shell)
    assert {each.text for each in tree.iterfind(".//{*}physicalPort/{*}name")} <= set(ports)
    assert all((tmp_path / each.text).is_file() for each in tree.iterfind(".//{*}file/{*}name"))

    compiler = RDLCompiler()
    IPXACTImporter(compiler).import_file(str(tmp_path / "component.xml"))
    places = {
        f"REG_{node.inst_name}": node.raw_absolute_address
        for block in compiler.elaborate().top.children()
        for node in block.children()
    }
    assert places == {name: at for name, at in REGS.items() if name.startswith("REG_")}


def test_options_that_do_not_go_together(tmp_path):
    refuse(tmp_path, "export --out out --block-design", cause="needs the top axi")
    refuse(tmp_path, "export --out out --language verilog --all-files", cause="built in")
