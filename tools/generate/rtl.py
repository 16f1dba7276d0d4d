"""The generated regions of the RTL and of the register description, and the engine's file list.

Each region's function takes the argument in its opening comment, and its present text.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from textwrap import dedent

from signet.flow import sources
from signet.microcode.verilog import enum_type, snake, struct_type
from signet.schemes import COMMANDS, NAMES
from signet.schemes.mldsa.masked import isa as masked
from signet.schemes.qtesla.sets import SETS
from signet.spec import algorithms, commands
from signet.spec.algorithms import ML_DSA, MlDsa
from signet.spec.commands import Rights, Settings
from signet.spec.parameters import DERIVED, PARAMETERS, RULES, SWITCH
from signet.spec.ports import BEAT_BYTES, ENTROPY_WORDS, Mode, Op, Status

Writer = Callable[[str, str], Iterable[str]]


def parameters(defaults: str, old: str) -> Iterator[str]:
    """Instances may set parameters by position, so a module keeps its order. New ones go last.

    A parameter of the module's own stays as it is written.
    """
    written = re.findall(r"parameter int (\w+) = (\w+),? +// (.*)", old)
    declared = {name: (default, meaning) for name, default, meaning in written}
    declared |= {each.name: (each.default, each.meaning) for each in PARAMETERS}
    overrides = dict(each.split("=") for each in defaults.split())
    for number, (name, (default, meaning)) in enumerate(declared.items(), 1):
        comma = "," * (number < len(declared))
        yield f"parameter int {name} = {overrides.get(name, default)}{comma}  // {meaning}"


def passed_parameters(*_: str) -> Iterator[str]:
    yield ",\n".join(f".{each.name}({each.name})" for each in PARAMETERS)


def build(*_: str) -> Iterator[str]:
    yield from (f"localparam {kind} {name} = {value};" for kind, name, value in DERIVED)
    yield ""
    choices = [
        (" || ".join(f"{each.name} == {value}" for value in each.values), each.rule)
        for each in PARAMETERS
        if each.values
    ]
    for number, (condition, error) in enumerate([*choices, *RULES]):
        yield f'if (!({condition})) begin : g_rule_{number}\n  $error("{error}");\nend'
    values = {each.name: each.name + " != 0" * (each.values == SWITCH) for each in PARAMETERS}
    values |= {name: name for _, name, _ in DERIVED}
    yield "\nlocalparam build_t Build = '{"
    yield ",\n".join(f"    {snake(name)}: {value}" for name, value in values.items())
    yield "};"


def interface_types(*_: str) -> Iterator[str]:
    yield "// The engine's parameters, and what follows from them.\ntypedef struct packed {"
    for each in PARAMETERS:
        yield f"  {'bit' if each.values == SWITCH else 'int'} {snake(each.name)};"
    yield from (f"  {kind} {snake(name)};" for kind, name, _ in DERIVED)
    yield "} build_t;\n"
    yield "// The rate of a sponge, one-hot: bit n stands for n + 1 words."
    yield f"typedef logic [{commands.SHAKE128_WORDS - 1}:0] rate_t;"
    yield f"localparam rate_t Shake128Rate = 1 << {commands.SHAKE128_WORDS - 1};"
    yield f"localparam rate_t Shake256Rate = 1 << {commands.SHAKE256_WORDS - 1};"
    yield f"localparam logic [7:0] ShakeSuffix = 8'h{commands.SHAKE_SUFFIX:x};\n"
    codes = algorithms.SHARED_CODES
    yield "// Some codes on cmd_alg_i stand for an algorithm whose private key is in two shares."
    yield "function automatic logic is_in_shares(logic [3:0] alg);"
    yield f"  return {' || '.join(f'alg == {code}' for code in codes.values())};\nendfunction\n"
    levels = "".join(f"alg == {code} ? {alg.code} : " for alg, code in codes.items())
    yield "function automatic logic [1:0] level_of(logic [3:0] alg);"
    yield f"  return {levels}alg[1:0];\nendfunction\n"
    types = enum_type(Op), enum_type(Mode), enum_type(Status), *map(struct_type, (Rights, Settings))
    yield dedent("\n".join(types)).rstrip()


def _by_level(name: str, value: Callable[[MlDsa], int]) -> str:
    return (
        f"function automatic int {name}(level_e level);\n"
        f"  return by_level(level, {', '.join(str(value(alg)) for alg in ML_DSA)});\nendfunction"
    )


def ml_dsa_levels(*_: str) -> Iterator[str]:
    yield f"localparam int T1Bits = {algorithms.T1_BITS}, T0Bits = {algorithms.T0_BITS};"
    yield _by_level("rows", lambda alg: alg.k)
    yield _by_level("beta", lambda alg: alg.tau * alg.eta)
    for name in ("eta", "tau", "gamma1", "gamma2", "omega", "hint_bytes"):
        yield _by_level(name, attrgetter(name))
    yield "// Bits of the field that encodes a coefficient of s1 or s2, of y or z, and of w1."
    for name in ("secret_bits", "mask_bits", "high_bits"):
        yield _by_level(name, attrgetter(name))


def masked_instructions(*_: str) -> Iterator[str]:
    yield f"localparam int SeedBits = {32 * ENTROPY_WORDS};"
    yield from (f"localparam int {name} = {n};" for name, n in masked.RTL_CONSTANTS.items())
    enums = map(enum_type, (masked.Carry, masked.Secret, masked.Rounding))
    structs = map(struct_type, (masked.MaskedMove, masked.MaskedLoad, masked.MaskedStore))
    yield from (f"\n{dedent(text).rstrip()}" for text in (*enums, *structs))


def qtesla_sets(*_: str) -> Iterator[str]:
    of_alg = {"n": "degree", "q_bits": "modulus_bits", "z_bits": "response_bits"}
    of_alg |= {"secret_bits": "secret_bits"}
    names = "n q q_bits weight dropped_bits z_bits secret_bits e_sum s_sum e_margin s_margin"
    names += " matrix_blocks rate sample_words chunk"
    row = attrgetter(*(f"alg.{of_alg[n]}" if n in of_alg else n for n in names.split()))
    yield "// signet.schemes.qtesla.sets says what the fields mean.\ntypedef struct packed {"
    yield from (f"  int {name};" for name in names.split())
    yield "} set_t;\n\nlocalparam set_t Sets[4] = '{"
    yield ",\n".join(f"    '{{{', '.join(map(str, row(each)))}}}" for each in SETS)
    yield "};"


def key_pair_layout(*_: str) -> Iterator[str]:
    def runs(alg: MlDsa) -> list[int]:
        """The beats of the output that are public, then secret, then public, and so on."""
        groups = groupby(COMMANDS[Op.KEYGEN, alg.code].gives, lambda part: "pk" in part.places)
        return [sum(part.size or 0 for part in run) // BEAT_BYTES for _, run in groups]

    rho, _secrets, t1, t0, *_rest = runs(ML_DSA[0])
    yield f"localparam int RhoBeats = {rho}, T1RowBeats = {t1}, T0RowBeats = {t0};\n"
    yield "// K, s1 and s2."
    yield _by_level("secret_beats", lambda alg: runs(alg)[1])


def engine_ports(*_: str) -> Iterator[str]:
    """For the engine's stand-ins."""
    text = (sources.RTL / "core" / "signet_engine.sv").read_text()
    return iter(re.findall(r"(?m)^    ((?:in|out)put .*)", text))


def _from_axi(first: str, end: str) -> str:
    text = (sources.RTL / "bus" / "signet_axi.sv").read_text()
    start = text.rindex("\n", 0, text.index(first)) + 1
    return dedent(text[start : text.index(end, start)])


def ports_beside_the_bus(*_: str) -> Iterator[str]:
    """Every adapter has those of signet_axi."""
    yield _from_axi("s_axis_tvalid,", "\n);")


def passed_streams(*_: str) -> Iterator[str]:
    yield _from_axi(".in_valid_i", "\n  );")


def _scheme_header() -> str:
    text = (sources.RTL / "core" / "signet_schemes.sv").read_text()
    header = text[text.index("  import") : text.index("\n);") + 3]
    return re.sub(r".*routes_i,\n", "", header)


def scheme_ports(*_: str) -> Iterator[str]:
    yield "/* verilator lint_off UNUSED */  // No scheme needs every parameter and input."
    yield _scheme_header()
    yield "/* verilator lint_on UNUSED */"


def schemes(*_: str) -> Iterator[str]:
    outputs = {name: kind for kind, name in re.findall(r"output (.*?) +(\w+)_o", _scheme_header())}
    yield from (f"{kind} {name}[SchemeCount];" for name, kind in outputs.items())
    for s, scheme in enumerate(NAMES):
        yield f"\nif (Needs.in_any.routes[{s}] != '0) begin : g_{scheme}"
        yield f"  signet_{scheme}_units #(.Build(Build), .Needs(Needs)) u_units (\n      .*,"
        yield from (f"      .{name}_o({name}[{s}])," for name in outputs)
        yield f"      .valid_i(valid_i & routes_i[{s}])\n  );\nend else begin : g_no_{scheme}"
        for name, kind in outputs.items():
            zero = f"{kind}'(0)" if kind.endswith("_e") else "'0"
            yield f"  assign {name}[{s}] = {'{Units{NoUnit}}' if name == 'report' else zero};"
        yield "end"


def shown_parameters(*_: str) -> Iterator[str]:
    for each in PARAMETERS:
        register, field, _low, width = each.shown
        value = f"{each.name} < 2 ** {width} ? {width}'({each.name}) : '1"
        yield f"assign shown.{register}.{field}.next = {value};"


def register_codes(*_: str) -> Iterator[str]:
    for name, codes in (("op", Op), ("result", Status)):
        yield f"enum {name} {{"
        yield from (f'    {c.name} = {c.value} {{ desc = "{c.meaning}"; }};' for c in codes)
        yield "};"


def register_fields(register: str, _: str) -> Iterator[str]:
    for each in sorted(PARAMETERS, key=lambda each: each.shown.low_bit):
        if each.shown.register == register:
            _, field, low, width = each.shown
            text = f"{each.name}: {each.meaning}"
            yield f'field {{ desc = "{text}"; }} {field}[{low + width - 1}:{low}];'


def file_list() -> dict[str, str]:
    """Packages come first, each after those that it imports."""
    folders = ("common", "generated", "arith", "keccak", "core", "ntt", "schemes", "masking")
    paths = [path for folder in folders for path in sorted((sources.RTL / folder).rglob("*.sv"))]
    names = [path.relative_to(sources.RTL).as_posix() for path in paths]
    others = {*sources.read_bus(), f"keccak/{sources.BARE_ROUND}.sv"}
    names = [name for name in names if name not in others]
    names.sort(key=lambda name: not name.endswith("_pkg.sv"))
    return {f"rtl/{sources.FILE_LIST}": "".join(f"{name}\n" for name in names)}


REGIONS: dict[str, Writer] = {
    "parameters": parameters,
    "passed parameters": passed_parameters,
    "engine ports": engine_ports,
    "ports beside the bus": ports_beside_the_bus,
    "passed streams": passed_streams,
    "build": build,
    "interface types": interface_types,
    "ML-DSA levels": ml_dsa_levels,
    "masked instructions": masked_instructions,
    "qTESLA sets": qtesla_sets,
    "key pair layout": key_pair_layout,
    "scheme ports": scheme_ports,
    "schemes": schemes,
    "shown parameters": shown_parameters,
    "register codes": register_codes,
    "register fields": register_fields,
}
