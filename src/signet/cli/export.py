"""Write one preset's RTL, with its file list, for another tool."""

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
        help="engine (the default), ap_ctrl, or axi: the AXI4-Lite peripheral with its C driver",
    )
    parser.add_argument("--streams", action="store_true", help="give axi AXI4-Stream data ports")
    parser.add_argument("--key-port", action="store_true", help="give axi or ap_ctrl the key port")
    options.add_preset(parser)
    options.add_force(parser)


def run(args: Namespace) -> bool:
    # Going through a scratch folder gives these files the guarantees of every other output.
    with (
        tempfile.TemporaryDirectory() as scratch,
        files.Outputs(export.originals(), force=args.force) as outputs,
    ):
        exported = export.run(
            options.build(args), scratch, top=args.top, streams=args.streams, key_port=args.key_port
        )
        outputs.add_tree(args.out, {n: Path(scratch, n).read_bytes() for n in exported.files})
    print(replace(exported, out=Path(args.out)).text())
    return True
