"""The options that say what a chain of certificates is checked against."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from signet import files
from signet.cli import operation, options, report
from signet.pki import certificates, containers, purposes, revocation
from signet.pki.certificates import Certificate
from signet.pki.chain import Report
from signet.spec.errors import InputError

#: By their names in the parsed arguments.
OPTIONS = "ca", "untrusted", "crl", "purpose", "allow_critical", "ignore_dates", "at"


class Trust(NamedTuple):
    roots: list[Certificate]
    untrusted: list[Certificate]
    lists: list[revocation.RevocationList]


def configure(parser: ArgumentParser) -> None:
    def repeated(option: str, metavar: str, meaning: str, **more: Any) -> None:
        text = f"{meaning}; repeat it for more"
        parser.add_argument(option, action="append", default=[], metavar=metavar, help=text, **more)

    repeated("--ca", "ROOT", "a file of trusted certificates")
    repeated("--untrusted", "FILE", "further certificates, which are used only if they are needed")
    repeated("--crl", "FILE", "revocation lists, which every certificate below the root then needs")
    repeated(
        "--allow-critical",
        "OID",
        "a critical extension that you check yourself",
        type=options.looked_up(lambda dotted: purposes.extension(dotted) and dotted),
    )
    parser.add_argument(
        "--purpose",
        type=options.looked_up(purposes.lookup),
        metavar="NAME",
        help="the extended key usage that the chain must allow, such as codeSigning",
    )
    dates = parser.add_mutually_exclusive_group()
    dates.add_argument(
        "--ignore-dates", action="store_true", help="accept expired and future certificates"
    )
    dates.add_argument(
        "--at",
        type=_time,
        metavar="TIME",
        help="check the dates as of this ISO 8601 time, in UTC unless it says (default: now)",
    )


def inputs(args: Namespace) -> dict[str, str]:
    named = {"--ca": args.ca, "--untrusted": args.untrusted, "--crl": args.crl}
    return {f"{option} {files.quote(n)}": n for option, names in named.items() for n in names}


def read(args: Namespace) -> Trust:
    if not args.ca:
        raise InputError("the following arguments are required: --ca")
    lists = []
    for name in dict.fromkeys(args.crl):
        data = files.read_limited(name, revocation.MAX_FILE_BYTES)
        with operation.blaming(name):
            lists += revocation.decode(data, files.input_label(name))
        revocation.require_at_most(len(lists))
    roots = read_certificates(args.ca, containers.MAX_ITEMS)
    return Trust(roots, read_certificates(args.untrusted, certificates.MAX_CHAIN), lists)


def read_certificates(names: list[str], limit: int) -> list[Certificate]:
    found = []
    for name in dict.fromkeys(names):
        data = files.read_limited(name, certificates.MAX_FILE_BYTES)
        with operation.blaming(name):
            found += certificates.decode(data, files.input_label(name), limit)
        certificates.require_at_most(limit, len(set(found)))
    return found


def rules(args: Namespace) -> dict[str, Any]:
    """The options of `Chain.verify`."""
    names = "at", "ignore_dates", "twice", "purpose", "allow_critical"
    return {name: getattr(args, name) for name in names}


def show(verdict: Report, *, as_json: bool) -> bool:
    for warning in verdict.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return report.show(verdict, as_json=as_json)


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ArgumentTypeError("must be like 2030-01-31 or 2030-01-31T12:00+01:00") from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
