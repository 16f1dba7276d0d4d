"""Derive the flexible NTT core's constants for a modulus, or compute on its RTL."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from signet import files
from signet.cli import options, report
from signet.flow import export, sources
from signet.ntt import core, polynomial_file
from signet.spec.ntt_design import BUTTERFLIES, TOP, Build
from signet.spec.ntt_ring import Ring

_OPERATIONS = {
    "forward": (("a",), "transform a polynomial"),
    "inverse": (("a",), "transform a polynomial back"),
    "pointwise": (("a", "b"), "multiply two polynomials coefficient by coefficient"),
    "multiply": (("a", "b"), "multiply two polynomials modulo x^n + 1"),
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    constants = actions.add_parser("constants", help="write the twiddles, for $readmemh")
    constants.add_argument("--degree", type=int, default=256, help="n (default: %(default)s)")
    _add_ring(constants)
    constants.set_defaults(action=_constants)

    for name, (operands, summary) in _OPERATIONS.items():
        operation = actions.add_parser(name, help=summary)
        for operand in operands:
            operation.add_argument(operand, metavar=operand.upper(), help="a file of n integers")
        operation.add_argument(
            "--column", metavar="NAME", help="a table's column: its heading, or its position from 1"
        )
        _add_ring(operation)
        operation.set_defaults(action=_compute, operation=name)

    bench = actions.add_parser("bench", help="measure the core at n = 256 and 23 bits")
    bench.add_argument("--butterflies", type=int, choices=BUTTERFLIES, help="default: each")
    bench.add_argument("--synth", action="store_true", help="add area and delay, in minutes")
    options.add_json(bench)
    bench.set_defaults(action=_bench)

    rtl = actions.add_parser("export", help="write the core's RTL, with its file list")
    rtl.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    for name, default in asdict(Build()).items():
        option = "--" + name.replace("_", "-")
        rtl.add_argument(option, type=int, default=default, help="default: %(default)s")
    options.add_force(rtl)
    rtl.set_defaults(action=_export)


def run(args: Namespace) -> bool:
    return bool(args.action(args))


def _add_ring(parser: ArgumentParser) -> None:
    parser.add_argument("--modulus", type=int, required=True, metavar="Q", help="a prime")
    parser.add_argument("--incomplete", action="store_true", help="stop a layer early (ML-KEM)")
    parser.add_argument("--root", type=int, help="the root of unity (default: the smallest)")
    parser.add_argument(
        "--butterflies",
        type=int,
        choices=BUTTERFLIES,
        default=Build.butterflies,
        help="of the core (default: %(default)s)",
    )
    parser.add_argument("--width", type=int, help="the core's bits (default: the modulus's)")
    parser.add_argument(
        "--out",
        default=files.STANDARD_STREAM,
        metavar="FILE",
        help="where to write (default: standard output)",
    )
    options.add_force(parser)


def _ring_and_build(args: Namespace, degree: int) -> tuple[Ring, Build]:
    ring = Ring(args.modulus, degree, incomplete=args.incomplete, root=args.root)
    build = ring.smallest_build(args.butterflies)
    return ring, build if args.width is None else replace(build, width=args.width)


def _constants(args: Namespace) -> bool:
    ring, build = _ring_and_build(args, args.degree)
    with files.Outputs({}, force=args.force) as outputs:
        lines = "".join(f"{twiddle:x}\n" for twiddle in ring.twiddles(build))
        outputs.add("--out", args.out, binary=False).write(lines.encode())
    print(
        f"{2**ring.layers} twiddles for Width={build.width}: root {ring.root} of order "
        f"{ring.order}, R = 2^{build.montgomery_bits}",
        file=outputs.report,
    )
    return True


def _compute(args: Namespace) -> bool:
    names = {each.upper(): getattr(args, each) for each in _OPERATIONS[args.operation][0]}
    with files.Outputs(names, force=args.force) as outputs:
        out = outputs.add("--out", args.out, binary=False)
        operands = [polynomial_file.read(name, args.column) for name in names.values()]
        ring, build = _ring_and_build(args, len(operands[0]))
        if args.operation == "multiply":
            core.check_multiplies(ring)
        for name, operand in zip(names.values(), operands, strict=True):
            core.residues(ring, operand, files.input_label(name))
        with core.Core(ring, build) as opened:
            result = getattr(opened, args.operation)(*operands)
        out.write("".join(f"{value}\n" for value in result).encode())
    cycles = ", ".join(f"{step} {count:,}" for step, count in opened.cycles.items())
    print(f"cycles on {build.butterflies} butterflies: {cycles}", file=outputs.report)
    return True


def _bench(args: Namespace) -> bool:
    from signet.measure import ntt_bench as bench

    counts = [args.butterflies] if args.butterflies else BUTTERFLIES
    return report.show(bench.run(counts, synthesize=args.synth), as_json=args.json)


def _export(args: Namespace) -> bool:
    contents = export.ntt_files(Build(args.butterflies, args.width, args.max_degree))
    with files.Outputs(export.originals(), force=args.force) as outputs:
        outputs.add_tree(args.out, contents)
    print(f"Wrote {len(contents)} files to {args.out}")
    print(f"Top module {TOP}, file list {sources.NTT_FILE_LIST}")
    return True
