"""The command line's grammar. Each subcommand's module adds its own options."""

import argparse
from typing import Any, NoReturn

from signet.cli import (
    acvp,
    bench,
    csr,
    demo,
    energy,
    explore,
    export,
    image,
    kat,
    keygen,
    ntt,
    pubkey,
    results,
    sign,
    soc,
    synth,
    verify,
    verify_cert,
)
from signet.spec.errors import InputError

# Each has a docstring, `configure(parser)`, and `run(args)`, which says whether all was well.
_COMMANDS = (
    *(demo, keygen, pubkey, sign, verify, verify_cert, csr, image),
    *(kat, acvp, bench, synth, energy, results, explore, export, soc, ntt),
)


class _StoreOnce(argparse.Action):
    """Refuses `--in a --in b`, where argparse would silently ignore the first file."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, *_: Any
    ) -> None:
        given = vars(args).setdefault("given", set())
        if self in given:
            raise argparse.ArgumentError(self, "given more than once")
        given.add(self)
        setattr(args, self.dest, value)


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib import metadata  # Slow to import.

        print("signet", metadata.version("signet-pqc"))
        parser.exit()


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def build() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="signet",
        description="Post-quantum signatures on open hardware. Start with 'signet demo'.",
        epilog="Exit status: 0 success or valid, 1 invalid signature or failed case, 2 error.",
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.configure(command)
    return parser
