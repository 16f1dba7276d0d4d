"""Write one build's RTL for another tool, with its file list, a test bench and a page about it."""

import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from signet import files
from signet.cli import options
from signet.flow import export


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    parser.add_argument(
        "--top",
        default="engine",
        metavar="NAME",
        help="engine (the default), ap_ctrl, or the peripheral with its C driver on a bus: "
        "axi, wishbone, apb or ahb",
    )
    parser.add_argument("--streams", action="store_true", help="add AXI4-Stream ports to a bus")
    parser.add_argument("--key-port", action="store_true", help="give a wrapper the key port")
    parser.add_argument(
        "--language",
        type=str.lower,
        choices=export.LANGUAGES,
        default=export.LANGUAGES[0],
        help="verilog is one file of Verilog-2005, which Yosys writes (default: %(default)s)",
    )
    parser.add_argument(
        "--block-design",
        action="store_true",
        help="with --top axi, add a Verilog shell and IP-XACT for Vivado's block design",
    )
    parser.add_argument(
        "--all-files",
        action="store_true",
        help="also write the RTL that other values of the parameters would need",
    )
    options.add_preset(parser)
    options.add_force(parser)


def run(args: Namespace) -> bool:
    from signet.measure.explore import datasheet

    build = options.build(args)
    # Going through a scratch folder gives these files the guarantees of every other output.
    with (
        tempfile.TemporaryDirectory() as scratch,
        files.Outputs(export.originals(), force=args.force) as outputs,
    ):
        exported = export.run(
            build,
            scratch,
            top=args.top,
            streams=args.streams,
            key_port=args.key_port,
            language=args.language,
            block_design=args.block_design,
            all_files=args.all_files,
            figures=datasheet.figures(build),
        )
        outputs.add_tree(args.out, {n: Path(scratch, n).read_bytes() for n in exported.files})
    print(replace(exported, out=Path(args.out)).text())
    return True
