// Proves that signet_axi obeys AXI4-Lite and AXI4-Stream, uses its windows correctly and reports
// the true result, whatever the engine and a legal bus master do.
`include "formal.svh"

module axi_proof
  import signet_pkg::*;
#(
    parameter int Streams = 1,
    parameter int KeyPort = 1
) (
    input logic clk_i, rst_ni, zeroize_i, key_valid_i, key_lock_i,
    input logic s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready,
    input logic s_axis_tvalid, s_axis_tlast, m_axis_tready,
    input logic [11:0] s_axil_awaddr, s_axil_araddr,
    input logic [31:0] s_axil_wdata, key_data_i,
    input logic [3:0] s_axil_wstrb, key_alg_i,
    input logic [63:0] s_axis_tdata,
    input logic [7:0] s_axis_tkeep,
    input logic [2:0] key_index_i,
    input logic key_share_i, entropy_valid_i,
    input logic [31:0] entropy_i,
    input any_engine_pkg::choice_t choice_i
);

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;
  localparam logic [11:0] Command = 12'h008, Status = 12'h010;

  logic s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  logic s_axis_tready, m_axis_tvalid, m_axis_tlast, key_ready_o, irq_o, busy_o;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic [31:0] s_axil_rdata;
  logic [63:0] m_axis_tdata;
  logic [7:0] m_axis_tkeep;
  logic [6:0] activity_o;

  signet_axi #(.Streams(Streams), .KeyPort(KeyPort)) adapter (.*);

  // The prover checks that no path leads from key_data_i to any of these.
  (* keep *) wire [125:0] outputs = {
    s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_bresp, s_axil_arready, s_axil_rvalid,
    s_axil_rresp, s_axil_rdata, s_axis_tready, m_axis_tvalid, m_axis_tlast, m_axis_tdata,
    m_axis_tkeep, key_ready_o, irq_o, busy_o, activity_o
  };

  `define DUT adapter.u_peripheral
  `define BLOCK `DUT.u_block
  `define ENGINE `BLOCK.u_engine
  `define GUARD `DUT.u_guard
  assign `ENGINE.choice = choice_i;
  `START(!rst_ni)

  // ---- AXI4-Lite. We assume that the master holds what it offers, and prove that we do too.

  // Declares `name`, which is false if the channel withdrew or changed an offer that had to wait.
  `define HOLDS(name, channel, payload) \
    `HISTORY(name``_waited, rst_ni && channel``valid && !channel``ready, 1) \
    `HISTORY(name``_offer, payload, 1) \
    wire name = !(started && name``_waited) || (channel``valid && payload == name``_offer);

  `HOLDS(aw_holds, s_axil_aw, s_axil_awaddr)
  `HOLDS(w_holds, s_axil_w, {s_axil_wdata, s_axil_wstrb})
  `HOLDS(ar_holds, s_axil_ar, s_axil_araddr)
  `HOLDS(b_holds, s_axil_b, s_axil_bresp)
  `HOLDS(r_holds, s_axil_r, {s_axil_rdata, s_axil_rresp})
  `ASSUME(aw_holds && w_holds && ar_holds)
  `ASSERT(write_response_holds, b_holds)
  `ASSERT(read_response_holds, r_holds)

  logic writes, reads, b_owed_q, r_owed_q;
  logic [2:0] write_wait_q, read_wait_q;

  assign writes = s_axil_awvalid && s_axil_awready;
  assign reads = s_axil_arvalid && s_axil_arready;

  always_ff @(posedge clk_i) begin
    b_owed_q <= rst_ni && (writes || (b_owed_q && !(s_axil_bvalid && s_axil_bready)));
    r_owed_q <= rst_ni && (reads || (r_owed_q && !(s_axil_rvalid && s_axil_rready)));
    write_wait_q <= rst_ni && s_axil_awvalid && s_axil_wvalid && !writes && !s_axil_bvalid ?
        write_wait_q + 1'b1 : '0;
    read_wait_q <= rst_ni && s_axil_arvalid && !reads && !s_axil_rvalid ? read_wait_q + 1'b1 : '0;
  end

  `ASSERT(address_goes_with_data, writes == (s_axil_wvalid && s_axil_wready))
  `ASSERT(one_response_each, s_axil_bvalid == b_owed_q && s_axil_rvalid == r_owed_q &&
      !(writes && b_owed_q) && !(reads && r_owed_q))
  `ASSERT(responses_are_legal, s_axil_bresp inside {Okay, SlaveError} &&
      s_axil_rresp inside {Okay, SlaveError})
  `ASSERT(no_access_waits, write_wait_q <= 3 && read_wait_q <= 3)
  `ASSERT(no_data_lingers, (s_axil_rvalid && s_axil_rresp == Okay) || s_axil_rdata == '0)
  `LEMMA(takes_turns, !(`DUT.req_write_i ? s_axil_arready : s_axil_awready) &&
      (`DUT.req_valid_i || `DUT.req_partial_i) == (s_axil_awready || s_axil_arready) &&
      !`DUT.u_regs.external_pending)
  `COVER(both_responses_stall,
         s_axil_bvalid && s_axil_rvalid && s_axil_bresp == SlaveError && s_axil_rdata != '0)

  // ---- AXI4-Stream.

  stream_rules m_axis (.*, .flush_i(!rst_ni || `ENGINE.zeroize_i));

  `ASSUME(!(`BLOCK.stored_key_q && `BLOCK.op_q == OpKeyGen) || choice_i.last_bytes == 8)
  `ASSERT(streams_rest_when_idle, busy_o || !(m_axis_tvalid || s_axis_tready || `ENGINE.running_q))
  `HISTORY(zeroized, rst_ni && zeroize_i, 1)
  `ASSERT(zeroize_reaches_the_engine, !zeroized || `ENGINE.zeroize_i)

  // ---- The windows are used in the way that their own proofs assume.

  `define IN `DUT.u_in_window
  `define OUT `DUT.u_out_window
  logic closed_q;

  window_access #(.BackToBack(1)) in_window (.clk_i, .size(`IN.bytes_i), .allowed_i(`IN.room_o));
  window_access out_window (
      .clk_i, .size({`OUT.word_i, 1'b0, `OUT.byte_i}), .allowed_i(`OUT.level_o)
  );

  always_ff @(posedge clk_i) begin
    if (`OUT.push && `OUT.keep_i != '1) closed_q <= 1'b1;
    if (`DUT.wipe.clear) closed_q <= 1'b0;
  end

  // A cancelled command may lose its last bytes, as its result is Aborted or Zeroized anyway.
  `ASSERT(windows_are_used_well, in_window.legal && out_window.legal &&
      !(in_window.recent_q && `IN.ended_i && !`DUT.cancelled_q) && !(closed_q && `OUT.valid_i))
  `ASSERT(wipe_spares_commands, !(`DUT.wipe.clear && `ENGINE.running_q))

  // ---- STATUS says Ok only if the engine gave Ok for the last command that was written. It says
  // Fault only if the engine or the guard's count of input bytes has reported one.

  logic ok_q, commanded_q, faulted_q, asked_q, was_ok_q, shown;

  always_ff @(posedge clk_i) begin
    if (`ENGINE.done_o && `ENGINE.status_o == StatusOk) ok_q <= 1'b1;
    if (!rst_ni || (started && commanded_q && s_axil_bresp == Okay)) ok_q <= 1'b0;
    commanded_q <= rst_ni && s_axil_awready && s_axil_awaddr == Command;
    faulted_q <= rst_ni && (faulted_q || `GUARD.miscounted_q ||
        (`ENGINE.ends && choice_i.status == StatusFault));
    {asked_q, was_ok_q} <= {reads && s_axil_araddr == Status, ok_q};
  end

  assign shown = asked_q && s_axil_rvalid;
  `ASSERT(ok_only_from_the_engine, !(shown && s_axil_rdata[3:0] == StatusOk) ||
      (was_ok_q && !s_axil_rdata[4]))
  `ASSERT(ok_is_said_twice, !shown || s_axil_rdata[6] == (s_axil_rdata[3:0] == StatusOk))
  `ASSERT(no_false_alarm, !(shown && s_axil_rdata[3:0] == StatusFault) || faulted_q)

  // ---- Invariants for the induction: what the states of the peripheral and the block imply.

  logic idle, waiting, starting, running, emptying;
  logic resting, checking, offering, serving, closing, done;
  logic generating, short_beat;

  assign {emptying, running, starting, waiting, idle} = 5'(8'd1 << `DUT.state_q);
  assign {done, closing, serving, offering, checking, resting} = 6'(8'd1 << `BLOCK.state_q);
  assign generating = KeyPort != 0 && `BLOCK.stored_key_q && `BLOCK.op_q == OpKeyGen;
  assign short_beat = `DUT.block_valid && `DUT.block_keep != '1;

  `LEMMA(phases, (idle || waiting || emptying ? resting : starting ? resting || checking :
      running && (offering || serving || closing || done)) && `BLOCK.intact &&
      (serving ? `ENGINE.running_q != `ENGINE.done_o : !`ENGINE.running_q))
  `LEMMA(seed_is_granted, !(`BLOCK.stored_key_q && (offering || serving)) || `BLOCK.seeded_op)
  `LEMMA(wipes_between, !`DUT.wipe.clear || idle || waiting || (emptying && !`DUT.legal))
  `LEMMA(owes_a_packet, !`DUT.packet_owed_q ||
      (!idle && `DUT.always_packet && (`DUT.block_valid || !`BLOCK.out_open_q)))

  logic [8:0] stored;
  assign stored = `IN.tail_q - {`IN.head_q, 3'b0};
  `LEMMA(room_is_counted, `DUT.wipe.clear ||
      (10'(`IN.room_o) + 8 * `IN.popped_q + stored == 256 && `IN.pushed_q <= `IN.room_o))
  `LEMMA(block_rests, (serving || closing || !(`DUT.block_valid || `BLOCK.out_open_q)) &&
      !((resting || done) && `BLOCK.in_open_q))
  `LEMMA(beat_is_legal, `DUT.block_valid ? `BLOCK.out_open_q == !`DUT.block_last &&
      (!short_beat || `DUT.block_last) && 8'(`DUT.block_keep & (`DUT.block_keep + 1'b1)) == '0 :
      `DUT.block_data == '0)
  `LEMMA(is_closed, !(closed_q || short_beat) ||
      (!`BLOCK.out_open_q && !(closed_q && `DUT.block_valid) &&
      (running || emptying || `DUT.wipe.clear) && !offering &&
      !(serving && (generating || `ENGINE.sending_q))))
  `LEMMA(block_guard, (`BLOCK.result_q == StatusOk) == `BLOCK.ok_q &&
      !((checking || offering || serving) && `BLOCK.ok_q) && (!(running && `BLOCK.ok_q) || ok_q) &&
      !(^{`BLOCK.parity_q, `BLOCK.op_q, `BLOCK.alg_q, `BLOCK.mode_q, `BLOCK.context_len_q,
      `BLOCK.stored_key_q}))
  `LEMMA(result_guard, `GUARD.parity_i == `GUARD.parity_q &&
      (idle || `DUT.legal || (emptying && `DUT.always_packet)) &&
      (!`GUARD.ok_o || (ok_q && `DUT.legal)) &&
      (!(emptying && `DUT.legal && `BLOCK.ok_q) || `GUARD.ok_o || faulted_q) &&
      (`DUT.result_q != StatusOk || (idle && (`GUARD.ok_o || `DUT.command_q || faulted_q))))
  `LEMMA(no_fault_yet, faulted_q ||
      (`ENGINE.status_o != StatusFault && `BLOCK.result_q != StatusFault &&
      `DUT.result_q != StatusFault))

  // The wipe after reset makes this the longest trace of all.
  `COVER(reads_ok, shown && s_axil_rdata[3:0] == StatusOk)

endmodule
