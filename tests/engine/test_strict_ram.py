"""The strict RAM model and the assertions, which the tests of the bare ports rely on, work."""

import subprocess

import pytest

from signet.flow import builder, cache, sources

# Writes 1 to the twelve words, and then writes and reads the given addresses on one edge.
BENCH = b"""
module bench;
  logic clk_i = 0, write_i = 1, read_i = 0;
  logic [3:0] waddr_i, raddr_i;
  logic [63:0] wdata_i = 1, rdata_o;

  signet_ram #(.Width(64), .Depth(12)) u_ram (.*);

  initial begin
    for (waddr_i = 0; waddr_i < 12; waddr_i++) begin
      #1 clk_i = 1;
      #1 clk_i = 0;
    end
    read_i = $value$plusargs("write=%d", waddr_i) && $value$plusargs("read=%d", raddr_i);
    #1 clk_i = 1;
    #1 $display("%s", rdata_o == 1 ? "the word" : "garbage");
  end
endmodule
"""


@pytest.mark.extended
def test_collision_gives_garbage_and_an_overrun_stops_the_simulation(tmp_path):
    cache.write_files(tmp_path, {"bench.sv": BENCH})
    rtl = {"signet_ram.sv": (sources.RTL / "common" / "signet_ram.sv").read_bytes()}
    program = builder.bench(
        tmp_path / "bench.sv", rtl, tmp_path, "-DSIGNET_STRICT_RAM", "-Wno-fatal"
    )
    for write, read, outcome in [
        (11, 10, "the word"),
        (11, 11, "garbage"),
        (12, 0, "write past the end"),
        (0, 12, "read past the end"),
    ]:
        command = [program, f"+write={write}", f"+read={read}"]
        result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert outcome in result.stdout
        assert (result.returncode != 0) == ("past" in outcome)


# A word is offered and not taken. It changes once before the first clear, and perhaps once after.
STREAM_BENCH = b"""
module bench;
  logic clk_i = 0, clear_i = 0, valid_i = 1, ready_i = 0, data_i = 0;
  signet_assert_stream #(1) a_stream (.*);
  initial for (int cycle = 0; cycle < 12; cycle++) begin
    #1 {clk_i, clear_i} = {1'b0, cycle >= 4 && cycle < 8};
    if (cycle == 2 || (cycle == 10 && $test$plusargs("change"))) data_i = !data_i;
    #1 clk_i = 1;
  end
endmodule
"""


def test_assertions_fail_but_only_after_the_first_clear(tmp_path):
    cache.write_files(tmp_path, {"bench.sv": STREAM_BENCH})
    rtl = {name: text for name, text in sources.read().items() if "_assert" in name}
    program = builder.bench(tmp_path / "bench.sv", rtl, tmp_path, "--assert", "-Wno-fatal")
    assert subprocess.run([program], capture_output=True).returncode == 0
    assert b"a_stream.a_holds" in subprocess.run([program, "+change"], capture_output=True).stdout
