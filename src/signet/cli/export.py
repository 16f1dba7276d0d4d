"""Write one preset's RTL, with its file list, for another tool."""

import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from signet import export, files, sources
from signet.cli import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    options.add_preset(parser)
    options.add_force(parser)


def run(args: Namespace) -> bool:
    originals = {f"the engine's own {name}": str(sources.RTL / name) for name in sources.read()}
    # Going through a scratch folder gives these files the guarantees of every other output.
    with (
        tempfile.TemporaryDirectory() as scratch,
        files.Outputs(originals, force=args.force) as outputs,
    ):
        outputs.add_folder(args.out)
        exported = export.run(options.build(args), scratch)
        for name in exported.files:
            path = Path(args.out, name)
            outputs.add_folder(str(path.parent))
            outputs.add_file(files.quote(path), str(path)).write(Path(scratch, name).read_bytes())
    print(replace(exported, out=Path(args.out)).text())
    return True
