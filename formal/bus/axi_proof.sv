// signet_axi around any engine, with any AXI4-Lite master: the rules of both protocols, the use of
// the windows, and the result that software reads.
`include "formal.svh"

module axi_proof
  import signet_pkg::*;
  import axi_bench_pkg::*;
#(
    parameter int Streams = 1,
    parameter int KeyPort = 1
) (
    input logic clk_i,
    input inputs_t i,
    input logic [31:0] key_data_i
);

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;
  localparam logic [11:0] Command = 12'h008, Status = 12'h010;

  outputs_t o, o_q;
  inputs_t i_q;

  axi_bench #(.Streams(Streams), .KeyPort(KeyPort)) bench (.*);

  `define DUT bench.dut
  `define BLOCK bench.dut.u_block
  `define ENGINE bench.dut.u_block.u_engine
  `START(!i.rst_n)

  always_ff @(posedge clk_i) {i_q, o_q} <= {i, o};

  // ---- AXI4-Lite. A master holds what it offers.

  logic live, writes, reads, b_owed_q, r_owed_q;
  logic [2:0] write_wait_q, read_wait_q;

  assign live = started && i_q.rst_n;
  assign writes = i.awvalid && o.awready;
  assign reads = i.arvalid && o.arready;

  `ASSUME(!(live && i_q.awvalid && !o_q.awready) || (i.awvalid && i.awaddr == i_q.awaddr))
  `ASSUME(!(live && i_q.wvalid && !o_q.wready) ||
      (i.wvalid && {i.wdata, i.wstrb} == {i_q.wdata, i_q.wstrb}))
  `ASSUME(!(live && i_q.arvalid && !o_q.arready) || (i.arvalid && i.araddr == i_q.araddr))

  always_ff @(posedge clk_i) begin
    b_owed_q <= i.rst_n && (writes || (b_owed_q && !(o.bvalid && i.bready)));
    r_owed_q <= i.rst_n && (reads || (r_owed_q && !(o.rvalid && i.rready)));
    write_wait_q <=
        i.rst_n && i.awvalid && i.wvalid && !writes && !o.bvalid ? write_wait_q + 1'b1 : '0;
    read_wait_q <= i.rst_n && i.arvalid && !reads && !o.rvalid ? read_wait_q + 1'b1 : '0;
  end

  `ASSERT(address_goes_with_data, writes == (i.wvalid && o.wready))
  `ASSERT(one_response_each,
          o.bvalid == b_owed_q && o.rvalid == r_owed_q && !(writes && b_owed_q) &&
              !(reads && r_owed_q))
  `ASSERT(write_response_holds, !(live && o_q.bvalid && !i_q.bready) || o.bresp == o_q.bresp)
  `ASSERT(read_response_holds,
          !(live && o_q.rvalid && !i_q.rready) || {o.rresp, o.rdata} == {o_q.rresp, o_q.rdata})
  `ASSERT(responses_are_legal, o.bresp inside {Okay, SlaveError} &&
      o.rresp inside {Okay, SlaveError})
  `ASSERT(no_access_waits, write_wait_q <= 3 && read_wait_q <= 3)
  `ASSERT(no_data_lingers, (o.rvalid && o.rresp == Okay) || o.rdata == '0)
  `LEMMA(takes_turns, !(o.awready && !`DUT.write) && !(o.arready && `DUT.write) &&
      (`DUT.request || `DUT.partial) == (o.awready || o.arready) && !`DUT.u_regs.external_pending)
  `COVER(both_responses_stall, o.bvalid && o.rvalid && o.bresp == SlaveError && o.rdata != '0)

  // ---- AXI4-Stream.

  stream_rules m_axis (
      .clk_i,
      .started,
      .cut_i  (!i.rst_n || `ENGINE.zeroize_i),
      .valid_i(o.m_valid),
      .ready_i(i.m_ready),
      .last_i (o.m_last),
      .keep_i (o.m_keep),
      .data_i (o.m_data)
  );

  `ASSUME(!(`BLOCK.stored_key_q && `BLOCK.op_q == OpKeyGen) || i.choice.last_bytes == 8)
  `ASSERT(streams_rest_when_idle, o.busy || !(o.m_valid || o.s_ready || `ENGINE.running_q))
  `ASSERT(zeroize_reaches_the_engine, !(live && i_q.zeroize) || `ENGINE.zeroize_i)

  // ---- What the windows' proofs assume.

  logic written, write_is_legal, read_is_legal, closed_q;

  window_access in_window (
      .clk_i,
      .byte_i   (`DUT.u_in_window.byte_i),
      .word_i   (`DUT.u_in_window.word_i),
      .allowed_i(`DUT.u_in_window.room_o),
      .size_o   (),
      .recent_o (written),
      .legal_o  (write_is_legal)
  );

  window_access out_window (
      .clk_i,
      .byte_i   (`DUT.u_out_window.byte_i),
      .word_i   (`DUT.u_out_window.word_i),
      .allowed_i(`DUT.u_out_window.level_o),
      .size_o   (),
      .recent_o (),
      .legal_o  (read_is_legal)
  );

  always_ff @(posedge clk_i) begin
    if (`DUT.u_out_window.push && `DUT.u_out_window.keep_i != '1) closed_q <= 1'b1;
    if (`DUT.wipe.clear) closed_q <= 1'b0;
  end

  `ASSERT(windows_are_used_well, write_is_legal && read_is_legal &&
      !(written && `DUT.u_in_window.ended_i) && !(closed_q && `DUT.u_out_window.valid_i))
  `ASSERT(wipe_spares_commands, !(`DUT.wipe.clear && `ENGINE.running_q))

  // ---- STATUS says Ok only if the engine said so of the last command that was written, and Fault
  // only if the engine or the tally of input bytes ever did.

  logic ok_q, faulted_q, asked_q, was_ok_q, shown;

  always_ff @(posedge clk_i) begin
    if (`ENGINE.done_o && `ENGINE.status_o == StatusOk) ok_q <= 1'b1;
    if (!i.rst_n || (live && o_q.awready && i_q.awaddr == Command && o.bresp == Okay)) ok_q <= 1'b0;
    faulted_q <= i.rst_n && (faulted_q || `DUT.miscounted ||
        (`ENGINE.ends && i.choice.status == StatusFault));
    {asked_q, was_ok_q} <= {reads && i.araddr == Status, ok_q};
  end

  assign shown = asked_q && o.rvalid;
  `ASSERT(ok_only_from_the_engine, !(shown && o.rdata[3:0] == StatusOk) ||
      (was_ok_q && !o.rdata[4]))
  `ASSERT(ok_is_said_twice, !shown || o.rdata[6] == (o.rdata[3:0] == StatusOk))
  `ASSERT(no_false_alarm, !(shown && o.rdata[3:0] == StatusFault) || faulted_q)

  // ---- What the states of the two wrappers mean.

  logic idle, waiting, starting, running, emptying;
  logic resting, checking, offering, serving, closing, done;
  logic generating, short_beat;

  assign {emptying, running, starting, waiting, idle} = 5'(8'd1 << `DUT.state_q);
  assign {done, closing, serving, offering, checking, resting} = 6'(8'd1 << `BLOCK.state_q);
  assign generating = KeyPort != 0 && `BLOCK.stored_key_q && `BLOCK.op_q == OpKeyGen;
  assign short_beat = `DUT.out_valid && `DUT.out_keep != '1;

  `LEMMA(phases, (idle || waiting || emptying ? resting : starting ? resting || checking :
      running && (offering || serving || closing || done)) && `BLOCK.intact &&
      (serving ? `ENGINE.running_q != `ENGINE.done_o : !`ENGINE.running_q))
  `LEMMA(wipes_between, !`DUT.wipe.clear || idle || waiting)
  `LEMMA(block_rests, (serving || closing || !(`DUT.out_valid || `BLOCK.out_open_q)) &&
      !((resting || done) && `BLOCK.in_open_q))
  `LEMMA(beat_is_legal, `DUT.out_valid ? `BLOCK.out_open_q == !`DUT.out_last &&
      (!short_beat || `DUT.out_last) && 8'(`DUT.out_keep & (`DUT.out_keep + 1'b1)) == '0 :
      `DUT.out_data == '0)
  `LEMMA(is_closed, !(closed_q || short_beat) ||
      (!`BLOCK.out_open_q && !(closed_q && `DUT.out_valid) &&
      (running || emptying || `DUT.wipe.clear) && !offering &&
      !(serving && (generating || `ENGINE.sending_q))))
  `LEMMA(block_witness, (`BLOCK.result_q == StatusOk) == `BLOCK.ok_q &&
      !((checking || offering || serving) && `BLOCK.ok_q) && (!(running && `BLOCK.ok_q) || ok_q) &&
      !(^{`BLOCK.parity_q, `BLOCK.op_q, `BLOCK.alg_q, `BLOCK.mode_q, `BLOCK.context_len_q,
      `BLOCK.stored_key_q}))
  `LEMMA(witness, `DUT.parity == `DUT.parity_q && (idle || `DUT.legal) &&
      (!`DUT.ok_q || (ok_q && `DUT.legal)) &&
      (!(emptying && `BLOCK.ok_q) || `DUT.ok_q || faulted_q) &&
      (`DUT.result_q != StatusOk || (idle && (`DUT.ok_q || `DUT.command_q || faulted_q))))
  `LEMMA(unfaulted, faulted_q ||
      (`ENGINE.status_o != StatusFault && `BLOCK.result_q != StatusFault &&
      `DUT.result_q != StatusFault))

  // The wipe after reset makes this the longest trace of all.
  `COVER(reads_ok, shown && o.rdata[3:0] == StatusOk)

endmodule
