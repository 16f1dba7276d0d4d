// Looks up a command's descriptor: its program, its units, its settings and its rights. A command
// that has none is refused.
//
// The command comes from a guarded register, and the ROM is plain logic. Every output follows the
// command by a cycle, from a register that is compared with the ROM in every cycle.
module signet_decoder
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0
) (
    input  logic     clk_i,
    input  command_t command_i,
    output logic     supported_o,
    output pc_t      entry_o,
    output rights_t  rights_o,
    output setup_t   setup_o,
    output logic     differs_o  // a fault, unless the command changed in the cycle before
);

  descriptor_t descriptor;
  setup_t setup, setup_q;
  rights_t rights;
  logic supported;
  logic [3:0] differs_q;

  signet_descriptors #(
      .Build(Build),
      .Needs(Needs)
  ) u_rom (
      .op_i        (command_i.op),
      .alg_i       (command_i.alg),
      .descriptor_o(descriptor)
  );

  // A bit on which all of the build's commands agree becomes a constant, and costs no logic.
  assign setup = descriptor.setup & Needs.in_any | Needs.in_all;
  assign rights = descriptor.rights;
  assign supported = descriptor.modes[command_i.mode] &&
      (setup.settings.operand_bits == '0 ||
       (command_i.context_len & ~setup.settings.operand_bits) == '0);
  assign differs_o = differs_q != '0;
  assign setup_o = setup_q & Needs.in_any | Needs.in_all;

  always_ff @(posedge clk_i) begin
    {supported_o, rights_o, setup_q} <= {supported, rights, setup};
    entry_o <= descriptor.entry;
    differs_q <= {
      {supported_o, rights_o} != {supported, rights},
      entry_o != descriptor.entry,
      setup_o.settings != setup.settings,
      setup_o.routes != setup.routes
    };
  end

endmodule
