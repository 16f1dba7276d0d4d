"""Synthesize the engine, and report its area and delay, or its routed clock on an ECP5."""

from argparse import ArgumentParser, Namespace

from signet.cli import options, report
from signet.errors import InputError


def configure(parser: ArgumentParser) -> None:
    options.add_json(parser)
    options.add_preset(parser)
    parser.add_argument(
        "--target",
        type=str.lower,
        choices=("xc7", "ecp5"),
        default="xc7",
        help="xc7: Yosys's Xilinx 7-series cells, without routing; "
        "ecp5: placed and routed by nextpnr (default: %(default)s)",
    )
    parser.add_argument(
        "--modules", action="store_true", help="add the area by module, which takes a second run"
    )


def run(args: Namespace) -> bool:
    from signet import synth  # Slow to import.
    from signet.synth import ecp5

    preset = options.build(args)
    if args.target == "xc7":
        return report.show(synth.run(preset, modules=args.modules), as_json=args.json)
    if args.modules:
        raise InputError("--modules needs --target xc7")
    return report.show(ecp5.run(preset), as_json=args.json)
