// RAMB18E1 (Bytes = 2) and RAMB36E1 (Bytes = 4) in the modes that Yosys gives Signet's memories,
// since its own cell library has only their ports. Both ports are on one clock, without output
// registers. A read of a byte that is being written gives garbage.
module block_ram #(
    parameter int Bytes = 4,
    parameter RAM_MODE = "TDP",
    parameter int READ_WIDTH_A = 0,
    parameter int READ_WIDTH_B = 0,
    parameter int WRITE_WIDTH_A = 0,
    parameter int WRITE_WIDTH_B = 0,
    localparam int Depth = 1024 * Bytes,
    parameter logic [Depth-1:0][7:0] INIT = '0,
    parameter logic [Depth-1:0] INITP = '0,
    parameter bit Preloaded = 0  // else it starts with anything
) (
    input  logic                  CLKARDCLK,
    input  logic                  ENARDEN,
    input  logic                  ENBWREN,
    input  logic [   Bytes/2+9:0] ADDRARDADDR,  // in bytes: the three lowest pins are left out
    input  logic [   Bytes/2+9:0] ADDRBWRADDR,
    input  logic [     Bytes-1:0] WEA,
    input  logic [   2*Bytes-1:0] WEBWE,
    input  logic [Bytes-1:0][7:0] DIADI,
    input  logic [Bytes-1:0][7:0] DIBDI,
    input  logic [     Bytes-1:0] DIPADIP,
    input  logic [     Bytes-1:0] DIPBDIP,
    output logic [Bytes-1:0][7:0] DOADO,
    output logic [Bytes-1:0][7:0] DOBDO,
    output logic [     Bytes-1:0] DOPADOP,
    output logic [     Bytes-1:0] DOPBDOP
);

  // In the simple mode, A reads and B writes, each on the pins of both.
  localparam bit Simple = RAM_MODE == "SDP";
  localparam int ReadWidth = Simple ? READ_WIDTH_A : READ_WIDTH_B;
  localparam int WriteWidth = Simple ? WRITE_WIDTH_B : WRITE_WIDTH_A;
  localparam int OtherWidths = Simple ? READ_WIDTH_B + WRITE_WIDTH_A : READ_WIDTH_A + WRITE_WIDTH_B;
  localparam int RowBytes = ReadWidth / 9;

  if (OtherWidths != 0 || !(WriteWidth inside {0, ReadWidth}) || RowBytes == 0 ||
      (Simple && RowBytes != 2 * Bytes)) begin : g_unknown
    $error("block_ram has no model of this mode");
  end

  logic [8:0] bytes[Depth]  /*verilator public_flat_rw*/;
  logic [2*Bytes-1:0][7:0] wdata, rdata_q;
  logic [2*Bytes-1:0] wparity, rparity_q, writes;
  logic reads;
  int read_row, write_row;

  assign {wdata, wparity} = {DIBDI, DIADI, DIPBDIP, DIPADIP};
  assign writes = Simple ? (ENBWREN ? WEBWE : '0) : ENARDEN ? {Bytes'(0), WEA} : '0;
  assign reads = Simple ? ENARDEN : ENBWREN;
  assign read_row = int'(Simple ? ADDRARDADDR : ADDRBWRADDR) / RowBytes;
  assign write_row = int'(Simple ? ADDRBWRADDR : ADDRARDADDR) / RowBytes;
  assign {DOBDO, DOADO} = Simple ? rdata_q : {rdata_q[Bytes-1:0], (8 * Bytes)'(0)};
  assign {DOPBDOP, DOPADOP} = Simple ? rparity_q : {rparity_q[Bytes-1:0], Bytes'(0)};

  initial if (Preloaded) foreach (bytes[i]) bytes[i] = {INITP[i], INIT[i]};

  always @(posedge CLKARDCLK) begin
    for (int i = 0; i < RowBytes; i++) begin
      if (writes[i]) bytes[write_row*RowBytes+i] <= {wparity[i], wdata[i]};
      if (reads)
        {rparity_q[i], rdata_q[i]} <= writes[i] && read_row == write_row ? 9'($urandom) :
            bytes[read_row*RowBytes+i];
    end
  end

endmodule
