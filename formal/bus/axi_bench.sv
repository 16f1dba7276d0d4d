// signet_axi around any engine, with its ports gathered.
package axi_bench_pkg;
  typedef struct packed {
    logic rst_n, zeroize;
    logic awvalid, wvalid, bready, arvalid, rready;
    logic [11:0] awaddr, araddr;
    logic [31:0] wdata;
    logic [3:0] wstrb;
    logic s_valid, s_last, m_ready;
    logic [63:0] s_data;
    logic [7:0] s_keep;
    logic key_valid, key_lock;
    logic [2:0] key_index;
    logic [3:0] key_alg;
    any_engine_pkg::choice_t choice;
  } inputs_t;

  typedef struct packed {
    logic awready, wready, bvalid, arready, rvalid;
    logic [1:0] bresp, rresp;
    logic [31:0] rdata;
    logic s_ready, m_valid, m_last;
    logic [63:0] m_data;
    logic [7:0] m_keep;
    logic key_ready, irq, busy;
    logic [6:0] activity;
  } outputs_t;
endpackage

module axi_bench
  import axi_bench_pkg::*;
#(
    parameter int Streams = 1,
    parameter int KeyPort = 1
) (
    input logic clk_i,
    input inputs_t i,
    input logic [31:0] key_data_i,
    output outputs_t o
);

  signet_axi #(.Streams(Streams), .KeyPort(KeyPort)) dut (
      .clk_i, .rst_ni(i.rst_n), .zeroize_i(i.zeroize),
      .s_axil_awvalid(i.awvalid), .s_axil_awready(o.awready), .s_axil_awaddr(i.awaddr),
      .s_axil_wvalid(i.wvalid), .s_axil_wready(o.wready),
      .s_axil_wdata(i.wdata), .s_axil_wstrb(i.wstrb),
      .s_axil_bvalid(o.bvalid), .s_axil_bready(i.bready), .s_axil_bresp(o.bresp),
      .s_axil_arvalid(i.arvalid), .s_axil_arready(o.arready), .s_axil_araddr(i.araddr),
      .s_axil_rvalid(o.rvalid), .s_axil_rready(i.rready),
      .s_axil_rdata(o.rdata), .s_axil_rresp(o.rresp),
      .s_axis_tvalid(i.s_valid), .s_axis_tready(o.s_ready),
      .s_axis_tdata(i.s_data), .s_axis_tkeep(i.s_keep), .s_axis_tlast(i.s_last),
      .m_axis_tvalid(o.m_valid), .m_axis_tready(i.m_ready),
      .m_axis_tdata(o.m_data), .m_axis_tkeep(o.m_keep), .m_axis_tlast(o.m_last),
      .key_valid_i(i.key_valid), .key_ready_o(o.key_ready), .key_index_i(i.key_index),
      .key_data_i, .key_alg_i(i.key_alg), .key_lock_i(i.key_lock),
      .irq_o(o.irq), .busy_o(o.busy), .activity_o(o.activity)
  );

  assign dut.u_block.u_engine.choice = i.choice;

endmodule
