// Proves signet_ap_ctrl's handshake, its status, that one packet goes each way, and where the
// stored seed may go, whatever the engine, caller, streams and key store do.
`include "formal.svh"

module ap_ctrl_proof
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
#(
    parameter int KeyPort = 1
) (
    input logic clk_i, ap_rst_n, ap_start, stored_key_i, abort_i, zeroize_i,
    input logic s_axis_tvalid, s_axis_tlast, m_axis_tready, key_valid_i, key_lock_i,
    input logic [3:0] op_i, alg_i, key_alg_i,
    input logic [1:0] mode_i,
    input logic [7:0] context_len_i, s_axis_tkeep,
    input logic [63:0] s_axis_tdata,
    input logic [2:0] key_index_i,
    input logic [31:0] key_data_i,
    input logic key_share_i, entropy_valid_i,
    input logic [31:0] entropy_i,
    input any_engine_pkg::choice_t choice_i
);

  logic ap_ready, ap_done, ap_idle, s_axis_tready, m_axis_tvalid, m_axis_tlast;
  logic key_ready_o, key_stored_o, key_locked_o;
  logic [3:0] ap_return, key_alg_o;
  logic [63:0] m_axis_tdata;
  logic [7:0] m_axis_tkeep;

  signet_ap_ctrl #(.KeyPort(KeyPort)) dut (
      .*, .ap_clk(clk_i), .cycles_o(), .attempts_o(), .activity_o()
  );

  `define ENGINE dut.u_engine
  assign `ENGINE.choice = choice_i;
  `START(!ap_rst_n)

  // ---- The call.

  logic begins, calling_q, begun_q, stored_q, cancelled_q, offered_q, ok_q, holds_q;
  logic [3:0] op_q, alg_q, return_q;
  logic [9:0] rest_q;
  logic [2:0] zeroized_q;

  assign begins = ap_start && !calling_q;

  always_ff @(posedge clk_i) begin
    {begun_q, holds_q, return_q} <= {begins, !begins && (ap_done || !calling_q), ap_return};
    zeroized_q <= ap_done ? '0 : {zeroized_q[1:0], zeroize_i && calling_q};
    if (calling_q && !ap_done && (abort_i || zeroize_i)) cancelled_q <= 1'b1;
    if (`ENGINE.accepts) offered_q <= 1'b1;
    if (offered_q && `ENGINE.done_o && `ENGINE.status_o == StatusOk) ok_q <= 1'b1;
    if (ap_done) calling_q <= 1'b0;
    if (begins) begin
      {calling_q, cancelled_q, offered_q, ok_q} <= 4'b1000;
      {op_q, alg_q, rest_q, stored_q} <= {op_i, alg_i, mode_i, context_len_i, stored_key_i};
    end
    if (!ap_rst_n) {calling_q, begun_q, holds_q, zeroized_q} <= '0;
  end

  `ASSERT(handshake, ap_ready == begun_q && ap_idle == (!calling_q && !ap_start) &&
      (!ap_done || (calling_q && !ap_ready && !`ENGINE.running_q)))
  `ASSERT(one_command_as_called, !`ENGINE.accepts || (calling_q && !offered_q && !cancelled_q &&
      {`ENGINE.cmd_op_i, `ENGINE.cmd_alg_i, `ENGINE.cmd_mode_i, `ENGINE.cmd_context_len_i} ==
      {op_q, alg_q, rest_q}))
  `ASSERT(ok_only_from_the_engine, !ap_done || (ap_return == StatusOk) == (ok_q && !cancelled_q))
  `ASSERT(status_is_held, !holds_q || ap_return == return_q)
  `ASSERT(zeroize_ends_the_call, !zeroized_q[2])

  // ---- The input. `beats_q` counts what the engine took, up to the end of a seed.

  logic takes, seeding, generating, in_ended_q, hole_q;
  logic [2:0] beats_q;

  assign takes = s_axis_tvalid && s_axis_tready;
  assign seeding = stored_q && beats_q < 4;
  assign generating = stored_q && op_q == OpKeyGen;

  always_ff @(posedge clk_i) begin
    if (`ENGINE.takes && beats_q < 4) beats_q <= beats_q + 1'b1;
    if (takes && s_axis_tlast) in_ended_q <= 1'b1;
    if (takes && s_axis_tkeep != '1) hole_q <= 1'b1;
    if (begins) {beats_q, in_ended_q, hole_q} <= '0;
  end

  `ASSERT(takes_one_packet,
      (!s_axis_tready || (calling_q && !in_ended_q && !generating && !cancelled_q)) &&
      (!ap_done || cancelled_q || generating || in_ended_q))
  `ASSERT(input_passes_whole, !`ENGINE.running_q || takes == (`ENGINE.takes && !seeding))
  `ASSERT(input_is_unchanged, !(`ENGINE.takes && !seeding) ||
      {`ENGINE.in_data_i, `ENGINE.in_last_i} == {s_axis_tdata, s_axis_tlast})
  `ASSERT(hole_is_refused, !(`ENGINE.takes && !seeding && s_axis_tlast) ||
      (`ENGINE.in_bytes_i <= 8 ? !hole_q && s_axis_tkeep == 8'((1 << `ENGINE.in_bytes_i) - 1) :
       hole_q || 8'(s_axis_tkeep & (s_axis_tkeep + 1'b1)) != '0))

  // ---- The output. public_filter_proof shows that this filter tells the public key.

  logic is_public, public_last, passes, passed_q, free_q, out_open_q, out_ended_q;
  logic [72:0] beat_q;

  signet_public_filter reference (
      .clk_i,
      .restart_i(!`ENGINE.running_q),
      .level_i  (level_e'(alg_q[1:0])),
      .beat_i   (`ENGINE.gives),
      .public_o (is_public),
      .last_o   (public_last)
  );

  stream_rules m_axis (.*, .flush_i(!ap_rst_n || zeroize_i));

  assign passes = `ENGINE.gives && (!generating || is_public);

  always_ff @(posedge clk_i) begin
    passed_q <= passes && ap_rst_n && !zeroize_i;
    free_q <= !m_axis_tvalid || m_axis_tready;
    beat_q <= {generating ? public_last : `ENGINE.out_last_o, 8'((1 << `ENGINE.out_bytes_o) - 1),
               `ENGINE.out_data_o};
    if (m_axis_tvalid && m_axis_tready) {out_open_q, out_ended_q} <= {!m_axis_tlast, m_axis_tlast};
    if (begins || zeroize_i || !ap_rst_n) out_open_q <= 1'b0;
    if (begins || !ap_rst_n) out_ended_q <= 1'b0;
  end

  // Key generation's output is whole beats.
  `ASSUME(!generating || choice_i.last_bytes == 8)
  `ASSERT(gives_one_packet, (!m_axis_tvalid || (calling_q && !ap_done && !out_ended_q)) &&
      !(ap_done && out_open_q))
  `ASSERT(output_passes_whole,
          !passed_q ||
          (free_q && m_axis_tvalid && {m_axis_tlast, m_axis_tkeep, m_axis_tdata} == beat_q))
  `ASSERT(nothing_else_comes_out, !(m_axis_tvalid && free_q && !passed_q) ||
      (m_axis_tlast && {m_axis_tkeep, m_axis_tdata} == '0))

  `COVER(ends_well_with_output, ap_done && ap_return == StatusOk && out_ended_q)
  `COVER(closes_after_an_abort, m_axis_tvalid && cancelled_q && m_axis_tkeep == '0)

  // ---- What each of the wrapper's states means.

  logic idle, checking, offering, running, closing;
  assign {closing, running, offering, checking, idle} = 5'(8'd1 << dut.state_q);

  `LEMMA(phases, calling_q == !idle &&
      (idle || checking || offering || running || closing || ap_done) &&
      (running ? `ENGINE.running_q != `ENGINE.done_o : !`ENGINE.running_q) && dut.intact)
  `LEMMA(arguments, idle || (!(^{dut.parity_q, op_q, alg_q, rest_q, stored_q}) &&
      {dut.op_q, dut.alg_q, dut.mode_q, dut.context_len_q, dut.stored_key_q} ==
      {op_q, alg_q, rest_q, stored_q}))
  `LEMMA(not_started, !(checking || offering) ||
      {offered_q, beats_q, in_ended_q, hole_q, out_ended_q} == '0)
  `LEMMA(undecided, !(checking || offering || running) ||
      (!cancelled_q && !ok_q && !dut.ok_q && dut.result_q == StatusNone && offered_q == running))
  `LEMMA(decided, !(closing || ap_done) || ((ap_return == StatusOk) == (ok_q && !cancelled_q) &&
      dut.ok_q == (dut.result_q == StatusOk) && (!`ENGINE.done_o || cancelled_q)))
  `LEMMA(zeroizing, zeroized_q == '0 || (calling_q && cancelled_q && !m_axis_tvalid && !dut.out_open_q &&
      (!zeroized_q[1] || ap_done)))
  `LEMMA(input_is_open, dut.in_open_q == (calling_q && !in_ended_q && !generating && !cancelled_q))
  `LEMMA(input_is_followed, !running || (dut.hole_q == hole_q && beats_q <= 4 &&
      (!seeding || !in_ended_q) && `ENGINE.receiving_q == (generating ? seeding : !in_ended_q)))
  `LEMMA(output_is_open, m_axis_tvalid ? dut.out_open_q == !m_axis_tlast :
      dut.out_open_q == out_open_q)
  `LEMMA(output_rests, running || closing || !(m_axis_tvalid || out_open_q))
  `LEMMA(output_is_followed, !(out_ended_q && out_open_q) &&
      !(`ENGINE.running_q && (out_ended_q || (m_axis_tvalid && m_axis_tlast)) &&
        `ENGINE.sending_q && !(generating && !is_public && reference.rows_q == '0)))

  // ---- The stored seed.

  if (KeyPort != 0) begin : g_key_port
    `ASSERT(seed_serves_its_algorithm, !(`ENGINE.accepts && stored_q) ||
        (key_stored_o && alg_q == key_alg_o && alg_q < 8 && op_q inside {OpKeyGen, OpSignFromSeed}))
    `ASSERT(seed_goes_first, !(`ENGINE.takes && seeding) || (key_stored_o && !key_ready_o &&
        `ENGINE.in_data_i == dut.g_key_port.g_plain.u_key_port.seed_q[64*beats_q[1:0]+:64] &&
        `ENGINE.in_last_i == (generating && beats_q == 3) && `ENGINE.in_bytes_i == 8))
    `COVER(drops_a_secret_beat, `ENGINE.gives && !passes && beats_q == 4)
    `COVER(signs_with_the_seed, takes && stored_q && `ENGINE.takes)

    `define FILTER dut.g_key_port.u_filter
    `LEMMA(feeds, !(stored_q && (offering || running)) || (dut.seeded_op &&
        (offering || dut.g_key_port.fed_q == beats_q) &&
        (!seeding || (key_stored_o && alg_q == key_alg_o))))
    `LEMMA(filters, !`ENGINE.running_q ||
        {`FILTER.public_o, `FILTER.beats_q, `FILTER.gap_q, `FILTER.rows_q} ==
        {is_public, reference.beats_q, reference.gap_q, reference.rows_q})
  end else begin : g_no_key_port
    `LEMMA(refuses, !(stored_q && (offering || running)))
    `ASSERT(needs_a_key_port, !(`ENGINE.accepts && stored_q))
  end

endmodule
