"""Options that several commands share. Values are checked here, before any work starts."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TypeVar, get_args

from signet.device import prehash
from signet.pki import keys
from signet.spec import algorithms, presets
from signet.spec.algorithms import MAX_CONTEXT_BYTES, MU_BYTES
from signet.spec.errors import InputError, SignetError

DEFAULT_ALGORITHM = "ML-DSA-65"

_Value = TypeVar("_Value")


def add_preset(parser: ArgumentParser) -> None:
    names = ", ".join(preset.name for preset in presets.PRESETS)
    parser.add_argument(
        "--preset",
        type=looked_up(presets.lookup),
        metavar="NAME",
        help=f"the engine's build: {names} "
        f"(default: {presets.DEFAULT.name}, or the smallest that has the algorithm)",
    )
    parser.add_argument(
        "--param",
        dest="params",
        action="append",
        type=looked_up(_parameter),
        default=[],
        metavar="NAME=VALUE",
        help="change one of the preset's parameters, and repeat for more: "
        + ", ".join(presets.DEFAULT_PARAMETERS),
    )


def build(
    args: Namespace,
    defaults: Mapping[str, int] | None = None,
    algorithms: Collection[algorithms.Algorithm] = (),
) -> presets.Preset:
    """Return the build that --preset and --param describe. `defaults` come between the two.

    Without --preset, it has the `algorithms` that the command needs. The SoC's engine is the
    same for every command.
    """
    if getattr(args, "device", "sim") != "sim":
        return soc_engine(args)
    values = {**(defaults or {}), **parameters(args)}
    chosen = presets.lookup(args.preset).with_parameters(values)
    if args.preset is None and not chosen.has(algorithms):
        return presets.default_for(algorithms).with_parameters(values)
    return chosen


def add_ram(parser: ArgumentParser) -> None:
    from signet.flow.soc import design

    parser.add_argument(
        "--ram",
        type=int,
        choices=design.RAM_KIB,
        metavar="KIB",
        help="the SoC's RAM: %(choices)s (default: 64, or 32 around nano without Falcon)",
    )


def soc_engine(args: Namespace) -> presets.Preset:
    from signet.flow.soc import design

    return design.engine(args.preset, parameters(args))


def parameters(args: Namespace) -> dict[str, int]:
    values: dict[str, int] = {}
    for name, value in args.params:
        if values.setdefault(name, value) != value:
            raise InputError(f"--param gives {name} two values, {values[name]} and {value}")
    return values


def build_and_algorithm(args: Namespace) -> tuple[presets.Preset, algorithms.Algorithm]:
    """Let each of --preset and --alg that is left out follow from the other."""
    chosen = build(args, algorithms=[args.alg] if args.alg else [])
    alg = args.alg or algorithms.lookup(DEFAULT_ALGORITHM)
    if args.alg is None and chosen.algorithms and alg not in chosen.algorithms:
        alg = chosen.algorithms[0]
    if alg not in chosen.algorithms:
        raise InputError(f"{chosen.name} has no {alg}")
    return chosen, alg


def add_device(parser: ArgumentParser) -> None:
    add_preset(parser)
    parser.add_argument(
        "--device",
        default="sim",
        metavar="NAME",
        help="where the engine runs: sim, the RTL in Verilator (default); soc, the whole SoC in "
        "Verilator; or a serial port. The last two may end in @BAUD.",
    )


def add_operation(parser: ArgumentParser) -> None:
    add_device(parser)
    parser.add_argument(
        "--trace",
        metavar="FILE",
        help="write a waveform: FST if FILE ends in .fst, else the far larger VCD",
    )
    add_force(parser)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite existing files")


def add_pairwise_test(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pairwise-test",
        action="store_true",
        help="first have the engine sign and verify once with the pair, as FIPS 140-3 asks",
    )


def add_twice(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--twice",
        action="store_true",
        help="against faults, verify a valid signature again after a zeroize",
    )


def add_liberty(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--liberty",
        type=Path,
        metavar="FILE",
        help="the library of cells (default: the 180 nm one of Debian's qflow-tech-osu018)",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def add_algorithm(
    parser: ArgumentParser,
    offered: Collection[algorithms.Algorithm],
    default: str | None = DEFAULT_ALGORITHM,
) -> None:
    """Without a `default`, the command picks one that its build has."""
    names = ", ".join(algorithm.name for algorithm in offered)
    warning = f". {algorithms.QTESLA_WARNING}." if algorithms.QTESLA[0] in offered else ""
    parser.add_argument(
        "--alg",
        type=looked_up(algorithms.lookup),
        default=default,
        metavar="NAME",
        help=f"{names} (default: {default or DEFAULT_ALGORITHM + ', if the build has it'})"
        + warning,
    )


def add_key_algorithm(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--alg",
        type=looked_up(algorithms.lookup),
        metavar="NAME",
        help="the key's algorithm, which a raw file, as of Dilithium or qTESLA, does not name",
    )


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=get_args(keys.Format),
        help="how to encode keys (default: pem, or raw for Dilithium and qTESLA)",
    )


def add_message(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="the messages; several share one loaded key"
    )
    parser.add_argument(
        "--in",
        dest="messages",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="the same as FILE; - is standard input",
    )
    parser.add_argument(
        "--mu",
        type=hex_of_length(MU_BYTES),
        metavar="HEX",
        help=f"external mu, {MU_BYTES} bytes computed elsewhere from the public key and message",
    )
    parser.add_argument(
        "--digest",
        type=_hex,
        metavar="HEX",
        help="in place of FILE, its digest by the hash function of --prehash",
    )
    add_context_and_prehash(parser)


def add_context_and_prehash(parser: ArgumentParser) -> None:
    context = parser.add_mutually_exclusive_group()
    context.add_argument(
        "--context",
        type=lambda text: _context(os.fsencode(text)),
        metavar="TEXT",
        help=f"what the signature is for, up to {MAX_CONTEXT_BYTES} bytes (default: empty)",
    )
    context.add_argument(
        "--context-hex",
        dest="context",
        type=lambda text: _context(_hex(text)),
        metavar="HEX",
        help="the context in hexadecimal",
    )
    parser.add_argument(
        "--prehash",
        type=looked_up(lambda name: prehash.lookup(name).name),
        metavar="HASH",
        help="use HashML-DSA with " + ", ".join(each.name for each in prehash.PREHASHES),
    )


def hex_of_length(length: int) -> Callable[[str], bytes]:
    def convert(text: str) -> bytes:
        value = _hex(text)
        if len(value) != length:
            raise ArgumentTypeError(
                f"must be {length} bytes ({2 * length} hex digits), not {len(value)}"
            )
        return value

    return convert


def _parameter(text: str) -> tuple[str, int]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"must be NAME=VALUE, not {text!r}")
    return presets.parameter(name, int(value) if re.fullmatch(r"[+-]?\d+", value) else value)


def _hex(text: str) -> bytes:
    try:
        return bytes.fromhex(re.sub(r"^\s*0[xX]|:", " ", text))
    except ValueError:
        # The text may be a secret seed, so the message does not repeat it.
        raise ArgumentTypeError("must be pairs of hexadecimal digits") from None


def _context(value: bytes) -> bytes:
    if len(value) > MAX_CONTEXT_BYTES:
        raise ArgumentTypeError(
            f"the context is {len(value)} bytes; the limit is {MAX_CONTEXT_BYTES}"
        )
    return value


def looked_up(lookup: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """Keep a lookup's own message, which argparse would replace."""

    def convert(name: str) -> _Value:
        try:
            return lookup(name)
        except SignetError as error:
            raise ArgumentTypeError(str(error)) from None

    return convert
