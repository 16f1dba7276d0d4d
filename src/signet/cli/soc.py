"""Export the SoC for a board, simulate it on a serial port, or manage the key that it keeps."""

import os
import sys
import threading
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from signet import files
from signet.cli import operation, options
from signet.flow.soc import boards
from signet.pki import keys
from signet.spec import algorithms
from signet.spec.algorithms import SEED_BYTES
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    export, serve, keep, status, forget = parsers = [
        actions.add_parser(each.__name__[1:], help=each.__doc__, description=each.__doc__)
        for each in _ACTIONS
    ]
    for each, action in zip(parsers, _ACTIONS, strict=True):
        each.set_defaults(action=action)
    for each in (export, serve):
        options.add_preset(each)
        _add_board(each)
        options.add_ram(each)
    for each in (keep, status, forget):
        each.add_argument("--device", required=True, metavar="PORT", help="PORT or PORT@BAUD")
        each.set_defaults(preset=None, params=[])

    export.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    export.add_argument(
        "--bitstream",
        action="store_true",
        help="for the ULX3S, also build the bitstream, with Yosys, nextpnr and ecppack",
    )
    options.add_force(export)
    serve.add_argument("--baud", default="3000000", help="the rate (default: %(default)s)")
    source = keep.add_mutually_exclusive_group()
    source.add_argument("--key", metavar="FILE", help="the private key (default: a fresh one)")
    source.add_argument(
        "--seed", type=options.hex_of_length(SEED_BYTES), metavar="HEX", help="or its seed"
    )
    keep.add_argument(
        "--alg",
        metavar="NAME",
        help=f"the key's algorithm (default: the file's, or {options.DEFAULT_ALGORITHM})",
    )
    options.add_pairwise_test(keep)
    for each in (keep, status):
        each.add_argument("--pub", metavar="FILE", help="write the key's public key")
        options.add_format(each)
        options.add_force(each)


def run(args: Namespace) -> bool:
    args.action(args)
    return True


def _add_board(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--board",
        type=str.lower,
        choices=boards.BOARDS,
        default=boards.DEFAULT.name,
        help="the FPGA board (default: %(default)s)",
    )
    defaults = ", ".join(f"{each.mhz} on {name}" for name, each in boards.BOARDS.items())
    parser.add_argument(
        "--mhz", type=float, metavar="N", help=f"the SoC's clock (default: {defaults})"
    )


def _target(args: Namespace) -> boards.Target:
    return replace(boards.BOARDS[args.board].at(args.mhz), ram_kib=args.ram)


def _export(args: Namespace) -> None:
    """Write the RTL, the firmware and the pin constraints, and Vivado's scripts or a bitstream."""
    from signet.flow.soc import bitstream, board_files, design

    build, target = options.soc_engine(args), _target(args)
    path = Path(args.out, bitstream.name(target)) if args.bitstream else None
    contents = board_files.collect(build, target)
    with files.Outputs(design.originals(), force=args.force) as outputs:
        outputs.add_tree(args.out, contents)
        if path:
            output = outputs.add_file(files.quote(path), str(path))
            built = bitstream.run(build, target)
            output.write(built.contents)
    print(f"Wrote {len(contents)} files of the SoC around {build.name} to {files.quote(args.out)}")
    if path:
        print(f"{files.quote(path)} meets its timing at {target.clock.mhz} MHz", end=": ")
        print(f"its paths allow {built.routed_mhz:.2f} MHz. No board has run it.")
        print(f"nextpnr's log: {built.log}")
    elif target.vivado_scripts:
        print("There, run: vivado -mode batch -source build.tcl")
    else:
        print("With --bitstream, this command also builds the bitstream.")


def _serve(args: Namespace) -> None:
    """Simulate a board behind a pseudo-terminal, until Ctrl-C."""
    if not hasattr(os, "openpty"):
        raise InputError("this host has no pseudo-terminals: use --device soc")
    from signet.backends.soc.simulator import Board
    from signet.backends.soc.terminal import Terminal
    from signet.flow.soc import design

    build, baud, target = options.soc_engine(args), design.baud_rate(args.baud), _target(args)
    with Board(build, baud=baud, target=target) as board, closing(Terminal(board)) as terminal:
        print(f"The simulated SoC is --device {terminal.path}", flush=True)
        terminal.serve(threading.Event())


def _keep(args: Namespace) -> None:
    """Make or load a private key that stays on the device, for 'signet sign --kept-key'."""
    alg, secret = args.alg and algorithms.with_kept_keys(args.alg), args.seed
    key = None if args.key is None else operation.read_key(keys.PrivateKey, args.key, alg)
    alg = key.algorithm if key else alg or algorithms.lookup(options.DEFAULT_ALGORITHM)
    prehash = key.prehash if key else None
    encoding = keys.choose_format(alg, args.format)
    with files.Outputs({"--key": args.key}, force=args.force) as outputs:
        pub = args.pub is not None and outputs.add("--pub", args.pub, binary=encoding != "pem")
        with operation.open_port(args) as device:
            if device.kept_key is not None:
                raise InputError("the device already keeps a key: 'signet soc forget' erases it")
            if key is not None:
                with operation.blaming(args.key):
                    key.check(device)
                secret = key.raw
            raw, _ = device.keep_key(alg, secret, pairwise_test=args.pairwise_test)
        if pub:
            pub.write(keys.PublicKey(alg, raw, prehash).encode(encoding))
    if prehash:
        print(
            "warning: the device does not remember that this is a HashML-DSA key: "
            f"sign with --prehash {prehash}",
            file=sys.stderr,
        )
    written = f"; public key in {files.output_label(args.pub)}" if pub else ""
    tested = " (pairwise test passed)" if args.pairwise_test else ""
    print(f"kept: {alg}, {device.cycles:,} cycles{tested}{written}", file=outputs.report)


def _status(args: Namespace) -> None:
    """Say what the device has, and which key it keeps."""
    with files.Outputs({}, force=args.force) as outputs, operation.open_port(args) as device:
        kept = device.kept_key
        if args.pub is not None:
            alg = operation.kept_key(device).algorithm
            encoding = keys.choose_format(alg, args.format)
            pub = outputs.add("--pub", args.pub, binary=encoding != "pem")
            pub.write(keys.PublicKey(alg, operation.kept_key(device).public_key()).encode(encoding))
    print(f"self-test: passed\nengine: {device.preset.name}", file=outputs.report)
    print(f"kept key: {kept.algorithm if kept else 'none'}", file=outputs.report)


def _forget(args: Namespace) -> None:
    """Erase the key that the device keeps."""
    with operation.open_port(args) as device:
        kept = device.kept_key
        device.zeroize()
    print(f"forgotten: {kept.algorithm}" if kept else "the device kept no key")


_ACTIONS = (_export, _serve, _keep, _status, _forget)
