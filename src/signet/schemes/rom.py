"""Writes the instruction set, the programs and the commands' descriptors as SystemVerilog."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import reduce
from importlib import import_module
from operator import and_, or_

from signet.microcode import isa, verilog
from signet.microcode.isa import Instruction, Payload, Unit
from signet.microcode.machine import Schedule
from signet.microcode.program import FETCHED_AHEAD, Section
from signet.microcode.verilog import NOTICE, snake
from signet.schemes import BY_SCHEME, COMMANDS, NAMES
from signet.schemes.assemble import PROGRAMS, SECTIONS, assemble
from signet.spec.commands import Descriptor, Rights, Settings
from signet.spec.packed import Packed
from signet.spec.ports import Op

_ROUTE_BITS = len(NAMES) * len(Unit)
_SETUP_BITS = _ROUTE_BITS + Settings.width()


def generated_files() -> dict[str, str]:
    """The text of each generated file, by its path in the RTL's folder."""
    texts = {
        "signet_isa_pkg": _isa_package(),
        "signet_program_pkg": _program_package(),
        "signet_program": _program(),
        "signet_descriptors": _descriptors(),
    }
    for programs in PROGRAMS:
        texts |= getattr(programs, "ROMS", dict)()
    return {f"generated/{name}.sv": text for name, text in texts.items()}


def _isa_package() -> str:
    modules = [isa, *(import_module(f"signet.schemes.{name}.isa") for name in NAMES)]
    constants = {"Units": len(Unit), "PayloadBits": isa.PAYLOAD_BITS}
    types: list[type] = []
    for module in modules:
        constants |= getattr(module, "RTL_CONSTANTS", {})
        classes = (each for each in vars(module).values() if isinstance(each, type))
        types += [each for each in classes if each.__module__ == module.__name__]
    payloads = [each for each in types if issubclass(each, Payload) and each.width()]
    widths = [max(each.width() for each in payloads if each.unit is unit) for unit in Unit]
    return "\n".join(
        [
            f"{NOTICE}\n// The instruction set.\npackage signet_isa_pkg;\n",
            *(f"  localparam int {name} = {value};" for name, value in constants.items()),
            f"  localparam int PayloadWidths[Units] = '{{{', '.join(map(str, widths))}}};\n",
            f"  typedef logic [{isa.PC_BITS - 1}:0] pc_t;",
            f"  typedef logic [{isa.PROGRESS_BITS - 1}:0] progress_t;",
            "  typedef logic [PayloadBits-1:0] payload_t;",
            "  typedef struct packed {logic [WordAddrBits-1:0] addr, words;} span_t;\n",
            *(verilog.enum_type(each) for each in types if issubclass(each, IntEnum)),
            *(
                verilog.struct_type(each)
                for each in types
                if issubclass(each, Packed) and each.width() and each is not isa.MaskHash
            ),
            "endpackage\n",
        ]
    )


def _built(commands: Iterable[Descriptor], build: str) -> str:
    """The condition on a `build_t` under which it has one of these commands."""
    ways = {frozenset(need.switches for need in each.needs) for each in commands}

    def any_of(switches: tuple[str, ...]) -> str:
        text = " || ".join(f"{build}.{snake(switch)}" for switch in switches)
        return f"({text})" if len(switches) > 1 else text

    least = (way for way in ways if not any(other < way for other in ways))
    return " || ".join(sorted(" && ".join(sorted(map(any_of, way))) for way in least))


def _setup(command: Descriptor) -> int:
    routes = sum(
        1 << NAMES.index(scheme) * len(Unit) + Unit[queue.upper()]
        for scheme, queues in command.units.items()
        for queue in queues
    )
    return routes << Settings.width() | command.settings.encode()


def _versions(name: str, schedule: str) -> Iterator[tuple[str, Section]]:
    """A section's distinct versions, each with the condition on `schedule` that selects it."""
    sections = [assemble(each, name) for each in Schedule]
    for first, section in enumerate(sections):
        if sections.index(section) == first:
            users = [f"{schedule} == {n}" for n, other in enumerate(sections) if other == section]
            yield f"({' || '.join(users)})", section


def _needs(banks: list[str]) -> Iterator[str]:
    """The statements of `needs_of`."""
    for name in SECTIONS:
        built = _built((each for each in COMMANDS.values() if each.entry.section == name), "build")
        for chosen, section in _versions(name, "build.schedule"):
            instructions = (line.instruction for line in section.lines)
            queues = reduce(or_, (1 << each.unit for each in instructions if not each.barrier))
            yield f"if ({chosen} && ({built})) begin"
            yield f"  needs.has_{name} = 1'b1;"
            yield f"  needs.{name}_start = needs.instructions;"
            yield f"  needs.instructions += {len(section.lines)};"
            yield f"  needs.queues |= {len(Unit)}'b{queues:b};"
            for bank in (bank for bank in banks if section.needs[bank]):
                yield f"  needs.{bank}_size = larger(needs.{bank}_size, {section.needs[bank]});"
            yield "end"
    for built in dict.fromkeys(_built([each], "build") for each in COMMANDS.values()):
        commands = [each for each in COMMANDS.values() if _built([each], "build") == built]
        yield f"if ({built}) begin"
        yield f"  needs.in_any |= {_SETUP_BITS}'h{reduce(or_, map(_setup, commands)):x};"
        yield f"  needs.in_all &= {_SETUP_BITS}'h{reduce(and_, map(_setup, commands)):x};"
        yield f"  needs.sends |= 1'b{any(each.gives for each in commands):d};"
        yield "end"


def _keeps_private_key(op: int) -> bool:
    rights = [each.rights for each in COMMANDS.values() if each.op == op]
    return bool(rights) and all(each.uses_loaded_key and each.key_is_private for each in rights)


def _program_package() -> str:
    banks = sorted(
        {bank for n in Schedule for name in SECTIONS for bank in assemble(n, name).needs}
    )
    keeps = sum(_keeps_private_key(op) << op for op in Op)
    statements = "\n    ".join(_needs(banks))
    return f"""{NOTICE}
// The form of a command's descriptor, and what the commands and their programs need of a build.
package signet_program_pkg;
  import signet_pkg::*;
  import signet_isa_pkg::*;

  localparam int SchemeCount = {len(NAMES)};

  // By cmd_op_i. Any other operation waits until a loaded private key has been wiped.
  localparam logic [{len(Op) - 1}:0] KeepsPrivateKey = {len(Op)}'b{keeps:b};

  // For each scheme ({", ".join(NAMES)}), the queues that its units serve.
  typedef logic [SchemeCount-1:0][Units-1:0] routes_t;

  typedef struct packed {{
    routes_t   routes;
    settings_t settings;
  }} setup_t;

  typedef struct packed {{
    logic [3:0] modes;  // the values of cmd_mode_i that it accepts, if it exists
    pc_t        entry;
    rights_t    rights;
    setup_t     setup;
  }} descriptor_t;

  typedef struct packed {{
    setup_t in_any, in_all;  // the bits that are set for any command, and for all of them
    logic [Units-1:0] queues;  // those that get instructions
    logic sends;  // a command has output
    int instructions;
    // The sections of the ROM.
    logic {", ".join(f"has_{name}" for name in SECTIONS)};
    int {", ".join(f"{name}_start" for name in SECTIONS)};
    // Words of the word memory, and slots of each bank.
    int {", ".join(f"{bank}_size" for bank in banks)};
  }} needs_t;

  function automatic needs_t needs_of(build_t build);
    needs_t needs = '0;
    logic unused_build = ^build;
    needs.in_all = '1;
    {statements}
    return needs;
  endfunction

endpackage
"""


def _program() -> str:
    sections = copies = ""
    for name in SECTIONS:
        for number, (chosen, section) in enumerate(_versions(name, "Schedule")):
            words = [line.instruction.encode() for line in section.lines]
            table = f"{verilog.camel(name)}{number}"
            sections += f"""\
  localparam bits_t {table}[{len(words)}] = '{{
{verilog.literals(Instruction.width(), words, " " * 4)}
  }};

"""
            copies += f"""\
    if ({chosen} && Needs.has_{name})
      for (int i = 0; i < $size({table}); i++) words[Needs.{name}_start+i] = {table}[i];
"""
    return f"""{NOTICE}
// The programs. An instruction follows its fetch by one cycle.
// `python -m signet.microcode --list` shows them in words.
module signet_program
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
#(
    parameter int Schedule = 1,
    parameter needs_t Needs = '0
) (
    input  logic         clk_i,
    input  logic         fetch_i,
    input  pc_t          pc_i,
    output instruction_t instr_o
);

  localparam int Length = Needs.instructions + {FETCHED_AHEAD};  // the sequencer fetches ahead

  typedef logic [$bits(instruction_t)-1:0] bits_t;
  typedef bits_t image_t[Length];

{sections}  function automatic image_t image();
    image_t words;
{copies}    for (int i = Needs.instructions; i < Length; i++) words[i] = '0;
    return words;
  endfunction

  const image_t rom = image();
  logic unused_pc;

  assign unused_pc = ^pc_i;
  always_ff @(posedge clk_i) if (fetch_i) instr_o <= rom[pc_i[$clog2(Length)-1:0]];

endmodule
"""


def _row(command: Descriptor) -> str:
    name, label, level = command.entry
    *others, last = (assemble(n, name).labels[label, level] for n in Schedule)
    offset = "".join(f"Build.schedule == {n} ? {at} : " for n, at in enumerate(others)) + str(last)
    return f"""\
    if ({_built([command], "Build")} && {{op_i, alg_i}} == 8'h{command.op:x}{command.alg_code:x})  \
// {command.title}
      descriptor_o |= {{
        4'b{sum(1 << mode for mode in command.modes):04b},
        pc_t'(Needs.{name}_start + ({offset})),
        {Rights.width()}'b{command.rights.encode():0{Rights.width()}b},
        {_SETUP_BITS}'h{_setup(command):x}
      }};
"""


def _descriptors() -> str:
    rows = "".join(_row(each) for commands in BY_SCHEME.values() for each in commands)
    return f"""{NOTICE}
// Each command's descriptor. Any other code gives zeros, so it is refused and has no rights.
module signet_descriptors
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0
) (
    input  logic [3:0]  op_i,
    input  logic [3:0]  alg_i,
    output descriptor_t descriptor_o
);

  always_comb begin
    descriptor_o = '0;
{rows}  end

endmodule
"""
