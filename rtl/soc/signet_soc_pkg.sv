// The SoC's clock, baud rates and memory map. firmware/soc.h has the same map for C.
package signet_soc_pkg;

  function automatic int pll_hz(int oscillator_hz, int input_divide, int multiply,
                                int output_divide);
    return int'(longint'(oscillator_hz) * multiply / (longint'(input_divide) * output_divide));
  endfunction

  // The switches select a rate. A value past the table's end selects the first, and so does one
  // whose bits would be too short for the receiver and the firmware to keep up.
  localparam int MinBitCycles = 8;
  localparam int BaudRates = 12;
  localparam int Baud[BaudRates] = '{
      3_000_000, 2_000_000, 1_000_000, 921_600, 460_800, 230_400,
      115_200, 57_600, 38_400, 19_200, 9_600, 12_000_000
  };

  // The baud generator's phase, as a fraction of one bit's time.
  localparam int PhaseBits = 24;
  typedef logic [PhaseBits-1:0] phase_t;

  function automatic phase_t phase_step(int switches, int clock_hz);
    int baud;
    baud = Baud[switches<BaudRates?switches : 0];
    if (baud * MinBitCycles > clock_hz) baud = Baud[0];
    return phase_t'(((longint'(baud) << PhaseBits) + longint'(clock_hz) / 2) / longint'(clock_hz));
  endfunction

  // RAM is at 0. The CPU caches nothing from 0x8000_0000, where the system's registers are. The
  // DMA's follow at 0xA000_0000, and the engine's at 0xC000_0000.
  typedef enum logic [2:0] {
    RegUartData,  // read: a byte, or -1; write: waits for room
    RegUartIdle,  // 1 when nothing is being sent
    RegCycles,  // since reset
    RegTick,  // a write ends the timer's interrupt
    RegLeds  // four bits
  } register_e;

  // Each reads as 1 while a packet moves. Any write ends that packet.
  typedef enum logic [1:0] {
    DmaAddress,  // of what is sent, a multiple of four
    DmaSend,  // starts to send so many bytes, a multiple of four
    DmaReceive  // starts to receive into the list at this address
  } dma_register_e;

  // The timer interrupts every 2^TickBits cycles.
  localparam int TickBits = 15;

  // One access of the CPU, held until it is acknowledged.
  typedef struct packed {
    logic        write;
    logic [29:0] word;
    logic [3:0]  strobes;
    logic [31:0] data;
  } access_t;

endpackage
