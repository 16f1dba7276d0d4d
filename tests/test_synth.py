"""The synthesis flow, on a module small enough to count by hand."""

import json
from dataclasses import replace

import pytest

from signet import cache, presets, sources, synth, toolchain
from signet.errors import ToolError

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


def test_flow(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv(toolchain.SETTING, toolchain.YOSYS.environment()["PATH"])
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "the cache"))
    monkeypatch.setattr(sources, "RTL", tmp_path)
    (tmp_path / "signet.f").write_text("design.sv\n")
    (tmp_path / "design.sv").write_text(DESIGN)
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

    (tmp_path / "design.sv").write_text(DESIGN.replace("endmodule", ""))
    with pytest.raises(ToolError, match="endmodule"):
        synth.run(preset)


def test_memories_count_as_what_they_occupy():
    cells = {"LUT6": 1, "INV": 1, "SRLC32E": 1, "RAM32M": 10, "RAM64X1D": 100, "MUXF7": 7}
    cells |= {"RAMB18E1": 3, "RAMB36E1": 2, "FDRE": 5, "FDSE": 1}
    assert synth.area(cells) == {"lut": 243, "ff": 6, "dsp": 0, "bram": 3.5}


def test_unknown_cell_is_not_counted_as_free():
    with pytest.raises(ToolError, match="LDCE"):
        synth.area({"LUT1": 1, "LDCE": 1})
