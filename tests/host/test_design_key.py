"""A design's key outlasts edits that leave the hardware alone, and no other edit."""

import re

import pytest
from msgspec.structs import replace

from signet.flow import design_key, sources, verilator
from signet.measure.explore.results import Result
from signet.measure.explore.space import Build
from signet.spec import presets

RTL = {
    "pkg.sv": b"""package pkg;
  typedef enum logic [1:0] {Idle, Busy} state_e;
  typedef logic [7:0] table_t[16];
  localparam int Stride = 1;
  function automatic table_t squares();
    table_t all;
    for (int i = 0; i < 16; i++) all[i < 8 ? i : i ^ Stride] = 8'(i * i);
    return all;
  endfunction
  localparam table_t Squares = squares();
endpackage""",
    "top.sv": b"""module top import pkg::*; #(parameter int Extra = 0) (
    input logic clk, input logic [3:0] a, output logic [7:0] y, z);
  localparam Style = "block";
  localparam logic [7:0] Rom[8] = '{1, 2, 3, 4, 5, 6, 7, 88};
  (* ram_style = Style *) logic [7:0] words[16];
  const logic [6:0] fixed[0:3] = '{11, 22, 33, 44};
  logic [7:0] held;
  always_ff @(posedge clk) begin
    words[a] <= Squares[a] + Rom[a[2:0]];
    held <= words[a] ^ 8'(Busy) ^ 8'(fixed[a[1:0]]);
  end
  assign y = held;
  if (Extra == 1) begin : g_extra
    assign z = 8'd77;
  end else begin : g_plain
    assign z = '0;
  end
endmodule""",
}
ASSERTION = "`ifndef SYNTHESIS\nalways @(posedge clk) assert (a != 3);\n`endif\nendmodule"


def edited(old, new, rtl=RTL):
    changed = {name: text.replace(old.encode(), new.encode()) for name, text in rtl.items()}
    assert changed != rtl
    return changed


def key(rtl=RTL, **options):
    return design_key.of_hardware("top", rtl, **options)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (";\n", "; // (* a comment *)\n\n"),
        (" = ", "\n  =  "),
        ("8'd77", "8'd78"),
        ("Busy}", "Busy, Spare}"),
        ("endpackage", "function automatic int f(); return 1; endfunction endpackage"),
        ("endmodule", ASSERTION),
        ("held", "kept"),
    ],
)
def test_same_hardware(old, new):
    assert key(edited(old, new)) == key()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("] + Rom", "] - Rom"),
        ("[7:0] held", "[6:0] held"),
        ("Idle, Busy", "Busy, Idle"),
        ("88", "89"),
        ("33, 44", "33, 45"),
        ("[6:0] fixed", "[4:0] fixed"),
        ("fixed[0:3]", "fixed[3:0]"),
        ("Stride = 1", "Stride = 2"),  # The same words, at other addresses.
        ("z = '0", "z = 'x"),
        ("posedge", "negedge"),
        ('"block"', '"distributed"'),
        ("ram_style", "rom_style"),
        ("logic [7:0] held", "(* keep *) logic [7:0] held"),
        ("y, z)", "z, y)"),
        ("endmodule", "`ifndef VERILATOR\nassign y = 0;\n`endif\nendmodule"),
    ],
)
def test_other_hardware(old, new):
    assert key(edited(old, new)) != key()


def test_files_may_move_but_parameters_data_and_wanted_names_count():
    assert key({f"moved/{name}": text for name, text in RTL.items()}) == key()
    assert key(parameters={"Extra": 2}) != key()
    assert key(data={"rom.hex": b"1"}) != key(data={"rom.hex": b"2"})
    assert key(edited("held", "kept"), names=True) != key(names=True)


def test_simulator_counts_names_and_the_lines_of_assertions():
    def simulator(rtl):
        return design_key.of_simulator(["--top-module", "top", "--assert"], rtl)

    checked = edited("endmodule", ASSERTION)
    assert simulator(edited(";\n", ";\n\n")) == simulator(RTL) != simulator(edited("held", "kept"))
    assert simulator(RTL) != simulator(checked) != simulator(edited(";\n", ";\n\n", checked))


def test_known_text_runs_no_verilator(monkeypatch):
    known = key()
    monkeypatch.delattr(verilator, "run")
    assert key() == known


def test_edit_to_falcon_leaves_only_its_builds_stale(monkeypatch):
    builds = Build(presets.COMPACT.name), Build(presets.FALCON_TINY.name)
    results = [Result(each, each.rtl_hash(), design_key=each.design_key()) for each in builds]
    rtl = {f"moved/{name}": b"// A comment.\n" + text for name, text in sources.read().items()}
    program = next(name for name in rtl if name.endswith("signet_program.sv"))
    last_word = rb"(bits_t Falcon\d[^;]*)h\w+(\s*\};)"
    rtl[program], count = re.subn(last_word, rb"\1h123\2", rtl[program])
    assert count
    monkeypatch.setattr(sources, "read", lambda: rtl)
    assert [each.stale for each in results] == [False, True]
    assert replace(results[0], design_key="").stale
