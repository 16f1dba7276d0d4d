"""Verify a chain of certificates, and a message under its last, or a certificate request."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress

from signet import files
from signet.cli import messages, operation, options, signature_file, trust
from signet.pki import certificates, containers
from signet.pki.chain import Chain, SignedMessage
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "certificates",
        nargs="+",
        metavar="CERT",
        help="the chain, in any order: files of one or more certificates, PEM or DER; "
        "or, without --ca, one certificate request",
    )
    trust.configure(parser)
    parser.add_argument(
        "--in", dest="message", metavar="FILE", help="a message to verify; - is standard input"
    )
    parser.add_argument("--sig", metavar="FILE", help="its signature (default: FILE.sig)")
    options.add_context_and_prehash(parser)
    options.add_twice(parser)
    options.add_json(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    if not args.ca:
        return _request(args)
    signature_name = _signature_name(args)
    inputs = {"--in": args.message, "--sig": signature_name}
    inputs |= trust.inputs(args)
    inputs |= {f"the certificate {files.quote(name)}": name for name in args.certificates}
    with files.Outputs(inputs, force=args.force) as outputs, ExitStack() as opened:
        trace = operation.add_trace(args, outputs)
        given = trust.read_certificates(args.certificates, certificates.MAX_CHAIN)
        roots, untrusted, lists = trust.read(args)
        chain = Chain(roots, given, untrusted=untrusted, lists=lists)
        needed, signed = chain.algorithms, None
        if signature_name is not None:
            key = chain.key()
            needed.add(key.algorithm)
            prehash = operation.check_options(key, args.context, args.prehash)
            signature = signature_file.read(signature_name, key.algorithm)
            message = opened.enter_context(messages.reading(args.message, "verifying"))
            signed = SignedMessage(message, signature, args.context or b"", prehash)
        with operation.open_device(args, trace, needed) as device:
            verdict = chain.verify(device, signed, **trust.rules(args))
    return trust.show(verdict, as_json=args.json)


def _request(args: Namespace) -> bool:
    """No root vouches for a request, so one is never valid where --ca asks for a chain."""
    from signet.pki.requests import Request

    name, *others = args.certificates
    items = []
    if len(data := files.read_limited(name, certificates.MAX_BYTES)) <= certificates.MAX_BYTES:
        with suppress(InputError):
            items = containers.unpack(data)
    items = [each for each in items if not each.kind.endswith(containers.PRIVATE_KEY)]
    if others or [each.kind for each in items] != [containers.REQUEST]:
        raise InputError("--ca is required, for anything but one whole certificate request")
    for_chains = *trust.OPTIONS, "message", "sig", "context", "prehash"
    if any(getattr(args, option) for option in for_chains):
        raise InputError("only a request's own signature is checked: leave out a chain's options")
    with files.Outputs({"the request": name}, force=args.force) as outputs:
        with operation.blaming(name):
            request = Request.from_der(items[0].der, files.input_label(name))
            needed = [request.needs]
        with operation.open_device(args, operation.add_trace(args, outputs), needed) as device:
            verdict = request.verify(device, twice=args.twice)
    return trust.show(verdict, as_json=args.json)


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
