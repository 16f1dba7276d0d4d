"""The synthesis flows, on modules small enough to count by hand."""

import json
import re
from dataclasses import replace

import pytest

from signet.flow import cache, sources, synth, toolchain
from signet.flow.synth import ecp5
from signet.spec import presets
from signet.spec.errors import InputError, ToolError

DESIGN = """
module signet_engine #(parameter int Width = 8) (
    input  logic             clk_i,
    input  logic [15:0]      a_i, b_i,
    input  logic [Width-1:0] step_i,
    output logic [31:0]      product_o,
    output logic [15:0]      word_o,
    output logic [Width-1:0] sum_o
);
  (* no_rw_check *) logic [15:0] words[1024];
  always_ff @(posedge clk_i) begin
    product_o <= a_i * b_i;
    words[a_i[9:0]] <= b_i;
    word_o <= words[b_i[9:0]];
    sum_o <= sum_o + step_i;
  end
endmodule
"""


# The engine's shape: a unit beside the datapath, and in it units that have parts of their own.
NESTED = """
module part (input logic clk_i, input logic [7:0] step_i, output logic [7:0] sum_o);
  logic [7:0] sum_q;
  always_ff @(posedge clk_i) sum_q <= sum_q + step_i;
  assign sum_o = sum_q;
endmodule
module unit (input logic clk_i, input logic [7:0] step_i, output logic [7:0] sum_o);
  part u_part (.*);
endmodule
module control (input logic clk_i, input logic [7:0] step_i, output logic [7:0] sum_o);
  part u_part (.*);
endmodule
module datapath (input logic clk_i, input logic [7:0] step_i, output logic [7:0] sum_o);
  logic [7:0] sums[4];
  assign sums[0] = step_i;
  for (genvar i = 0; i < 3; i++) begin : g_unit
    unit u_unit (.clk_i, .step_i(sums[i]), .sum_o(sums[i+1]));
  end
  assign sum_o = sums[3];
endmodule
module signet_engine (input logic clk_i, input logic [7:0] step_i, output logic [7:0] sum_o);
  logic [7:0] step;
  control u_control (.clk_i, .step_i, .sum_o(step));
  datapath u_datapath (.clk_i, .step_i(step), .sum_o);
endmodule
"""


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv(toolchain.SETTING, toolchain.YOSYS.environment()["PATH"])
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "the cache"))


@pytest.fixture
def design(empty_cache, monkeypatch, tmp_path):
    """The one file of an engine of the test's own."""
    monkeypatch.setattr(sources, "RTL", tmp_path)
    (tmp_path / "signet.f").write_text("design.sv\n")
    return tmp_path / "design.sv"


def test_flow(design, capsys):
    design.write_text(DESIGN)
    preset = replace(presets.DEFAULT, parameters={"Width": 64})

    report = synth.run(preset)
    figures = json.loads(json.dumps(report.json()))
    assert [figures[key] for key in ("lut", "ff", "dsp", "bram")] == [64, 64, 1, 0.5]
    assert figures["tool"].startswith("Yosys")
    # The path must run through the whole carry chain.
    assert sum(step.cell.startswith("CARRY4") for step in report.critical_path) == 16
    assert 2 < figures["delay_ns"] == report.critical_path[-1].arrival_ns < 3.3
    assert report.ok
    assert synth.run(preset) == report
    assert capsys.readouterr().err.count("synthesizing") == 1

    over = replace(report, preset=replace(preset, limits=replace(preset.limits, lut=63)))
    assert not over.ok
    assert "OVER THE LIMIT: LUT." in over.text()

    unlimited = replace(over, preset=replace(preset, limits=None))
    assert unlimited.ok and unlimited.json()["limits"] == {}
    assert "has no limits" in unlimited.text()

    design.write_text(DESIGN.replace("endmodule", ""))
    with pytest.raises(ToolError, match="endmodule"):
        synth.run(preset)


def test_area_by_module(design):
    design.write_text(NESTED)
    report = synth.run(modules=True)
    assert replace(report, modules=()) == synth.run()
    assert {each.name: (each.instances, each.lut, each.ff) for each in report.modules} == {
        "unit": (3, 24, 24),
        "control": (1, 8, 8),
        "datapath": (1, 0, 0),
        "signet_engine": (1, 0, 0),
    }
    assert report.json()["modules"][0]["name"] == "unit"
    assert re.search(r"a second run.*\nSum +32 +32 ", report.text(), re.DOTALL)


def test_routed_clock(design, capsys):
    design.write_text(NESTED)
    report = ecp5.run()
    first, *_, last = report.critical_path
    assert last.arrival_ns == pytest.approx(1000 / report.mhz, abs=0.01)
    assert 0 < report.routing_ns < last.arrival_ns
    assert all(re.match(r"u_.*\.u_part\.sum_q\[\d\]", end.signal) for end in (first, last))
    assert len(report.endpoints) == 4
    arrivals = {endpoint.name: endpoint.arrival_ns for endpoint in report.endpoints}
    assert arrivals[last.signal.rpartition("[")[0]] == pytest.approx(last.arrival_ns, abs=0.01)
    assert json.loads(json.dumps(report.json()))["utilisation"]["ff"]["used"] == 32
    assert f"{report.mhz:.1f} MHz" in report.text()
    assert ecp5.run() == report

    units = {path.unit: path for path in report.units}
    assert units.keys() == {"u_control", *(f"g_unit[{i}].u_unit" for i in range(3))}
    assert report.units[0].ns == pytest.approx(1000 / report.mhz, abs=0.01)
    assert all(unit in path.end and "sum_q" in path.start for unit, path in units.items())
    assert "g_unit[2].u_unit" in report.text()

    other = ecp5.run(seed=2)
    assert other.json()["seed"] == 2 and other.units != report.units
    announced = capsys.readouterr().err
    assert (announced.count("synthesizing"), announced.count("routing")) == (1, 2)


def test_idle_block_rams_are_not_reported(design):
    design.write_text(
        DESIGN.replace("words[1024]", "words[4096]").replace("[9:0]", "[11:0]")  # four blocks
    )
    report = ecp5.run(replace(presets.DEFAULT, name="no limit"))
    assert re.search(r"DP16KD: +6/", report.log.read_text())
    assert report.utilisation["bram"].used == 4


def test_a_module_that_asks_for_it_is_mapped_on_its_own(design):
    """Its two inputs are one signal, which only flattening would show."""
    text = """
    (* keep_hierarchy *)
    module part (input logic [7:0] a_i, b_i, output logic [7:0] sum_o);
      assign sum_o = a_i ^ b_i;
    endmodule
    module signet_engine (input logic clk_i, input logic [7:0] a_i, output logic [7:0] sum_o);
      logic [7:0] sum;
      part u_part (.a_i, .b_i(a_i), .sum_o(sum));
      always_ff @(posedge clk_i) sum_o <= sum | a_i;
    endmodule
    """
    design.write_text(text)
    assert synth.run().lut == 16


@pytest.mark.parametrize("seed", [0, -1, ecp5.MAX_SEED + 1])
def test_seed_out_of_range_is_refused(seed):
    with pytest.raises(InputError, match="the seed must be from 1 to"):
        ecp5.run(seed=seed)


@pytest.mark.parametrize("flow", [synth.run, ecp5.run])
def test_illegal_parameter_gives_the_text_of_its_error(empty_cache, flow):
    with pytest.raises(InputError, match=r"^Lanes must be 2, 4 or 8$"):
        flow(presets.DEFAULT.with_parameters({"Lanes": 0}))


def test_memories_count_as_what_they_occupy():
    cells = {"LUT6": 1, "INV": 1, "SRLC32E": 1, "RAM32M": 10, "RAM64X1D": 100, "MUXF7": 7}
    cells |= {"RAMB18E1": 3, "RAMB36E1": 2, "FDRE": 5, "FDSE": 1}
    assert synth.area(cells) == {"lut": 243, "ff": 6, "dsp": 0, "bram": 3.5}


def test_unknown_cell_is_not_counted_as_free():
    with pytest.raises(ToolError, match="LDCE"):
        synth.area({"LUT1": 1, "LDCE": 1})
