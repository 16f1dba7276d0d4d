"""Synthesize the engine, and report its area and timing in an FPGA's cells or a chip's."""

from argparse import ArgumentParser, Namespace

from signet.cli import options, report
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    options.add_json(parser)
    options.add_preset(parser)
    parser.add_argument(
        "--target",
        type=str.lower,
        choices=("xc7", "ecp5", "asic"),
        default="xc7",
        help="xc7: Yosys's Xilinx 7-series cells, without routing; "
        "ecp5: placed and routed by nextpnr; "
        "asic: standard cells, timed by OpenSTA (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="of the ECP5's placer (default: 1)")
    parser.add_argument(
        "--bare-round",
        action="store_true",
        help="route one Keccak round in place of the engine: no build has a faster clock",
    )
    options.add_liberty(parser)
    parser.add_argument(
        "--modules", action="store_true", help="add the area by module, which takes a second run"
    )
    parser.add_argument(
        "--soc", action="store_true", help="synthesize the whole SoC around the engine"
    )
    options.add_ram(parser)


def run(args: Namespace) -> bool:
    from signet.flow import synth
    from signet.flow.soc import synth as soc_synth
    from signet.flow.synth import asic, ecp5

    if args.liberty and args.target != "asic":
        raise InputError("--liberty needs --target asic")
    if (args.seed is not None or args.bare_round) and args.target != "ecp5":
        raise InputError("--seed and --bare-round need --target ecp5")
    if args.bare_round and (args.preset or args.params):
        raise InputError("--bare-round has no parameters: leave out --preset and --param")
    if args.ram and not args.soc:
        raise InputError("--ram needs --soc")
    if args.soc:
        if args.modules or args.target != "xc7":
            raise InputError("--soc is for the Basys 3: leave out --modules and --target")
        return report.show(soc_synth.run(options.soc_engine(args), args.ram), as_json=args.json)
    preset = options.build(args)
    if args.target == "xc7":
        return report.show(synth.run(preset, modules=args.modules), as_json=args.json)
    if args.target == "asic":
        return report.show(asic.run(preset, args.liberty), as_json=args.json)
    if args.modules:
        raise InputError("--modules needs --target xc7")
    seed = 1 if args.seed is None else args.seed
    routed = ecp5.bare_round(seed) if args.bare_round else ecp5.run(preset, seed)
    return report.show(routed, as_json=args.json)
