"""Verify a chain of certificates, and a message under its last."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack
from datetime import UTC, datetime

from signet import files
from signet.cli import messages, operation, options, report, signature_file
from signet.pki import certificates, containers
from signet.pki.chain import Chain, SignedMessage
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "certificates",
        nargs="+",
        metavar="CERT",
        help="the chain, in any order: files of one or more certificates, PEM or DER",
    )
    parser.add_argument(
        "--ca",
        required=True,
        action="append",
        metavar="ROOT",
        help="a file of trusted certificates; repeat it for more",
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
    parser.add_argument(
        "--in", dest="message", metavar="FILE", help="a message to verify; - is standard input"
    )
    parser.add_argument("--sig", metavar="FILE", help="its signature (default: FILE.sig)")
    options.add_context_and_prehash(parser)
    options.add_twice(parser)
    options.add_json(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    signature_name = _signature_name(args)
    inputs = {"--in": args.message, "--sig": signature_name}
    inputs |= {f"--ca {files.quote(name)}": name for name in args.ca}
    inputs |= {f"the certificate {files.quote(name)}": name for name in args.certificates}
    with files.Outputs(inputs, force=args.force) as outputs, ExitStack() as opened:
        trace = operation.add_trace(args, outputs)
        given = _read(args.certificates, certificates.MAX_CHAIN)
        chain = Chain(_read(args.ca, containers.MAX_ITEMS), given)
        needed, signed = chain.algorithms, None
        if signature_name is not None:
            key = chain.key()
            needed.add(key.algorithm)
            prehash = operation.check_options(key, args.context, args.prehash)
            signature = signature_file.read(signature_name, key.algorithm)
            message = opened.enter_context(messages.reading(args.message, "verifying"))
            signed = SignedMessage(message, signature, args.context or b"", prehash)
        with operation.open_device(args, trace, needed) as device:
            verdict = chain.verify(
                device, signed, at=args.at, ignore_dates=args.ignore_dates, twice=args.twice
            )
    return report.show(verdict, as_json=args.json)


def _signature_name(args: Namespace) -> str | None:
    if args.message is None:
        if (args.sig, args.context, args.prehash) != (None, None, None):
            raise InputError("--sig, --context and --prehash are for a message: give --in")
        return None
    if args.sig is None and args.message == files.STANDARD_STREAM:
        raise InputError(
            f"standard input needs --sig, as it has no name to add {messages.SUFFIX} to"
        )
    return str(args.message + messages.SUFFIX if args.sig is None else args.sig)


def _read(names: list[str], limit: int) -> list[certificates.Certificate]:
    found = []
    for name in dict.fromkeys(names):
        data = files.read_limited(name, certificates.MAX_FILE_BYTES)
        with operation.blaming(name):
            found += certificates.decode(data, files.input_label(name), limit)
        certificates.require_at_most(limit, len(set(found)))
    return found


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ArgumentTypeError("must be like 2030-01-31 or 2030-01-31T12:00+01:00") from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
