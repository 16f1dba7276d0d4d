"""Sign, verify or show a firmware image in MCUboot's layout, for secure boot."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from signet import files
from signet.cli import operation, options, signer
from signet.pki import image, keys
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    names = {"sign": _sign, "verify": _verify, "show": _show, "key-hash": _key_hash}
    sign, verify, show, key_hash = parsers = [
        actions.add_parser(name, help=each.__doc__, description=each.__doc__)
        for name, each in names.items()
    ]
    for each, action in zip(parsers, names.values(), strict=True):
        each.set_defaults(action=action)
    for each, what in ((sign, "the firmware's binary"), (verify, "the image"), (show, "the image")):
        each.add_argument("--in", dest="input", required=True, metavar="FILE", help=what)
    for each in (verify, key_hash):
        each.add_argument("--pub", required=True, metavar="FILE", help="the root's public key")
    for each in (sign, verify, key_hash):
        options.add_key_algorithm(each)

    signer.add_key(sign)
    sign.add_argument("--out", required=True, metavar="FILE", help="the image to write")
    sign.add_argument("--version", required=True, metavar="X.Y.Z", help="with an optional +BUILD")
    sign.add_argument(
        "--counter",
        type=_word,
        metavar="N",
        help="the security counter, against rollback (default: made from the version)",
    )
    sign.add_argument(
        "--load-address", type=_word, metavar="N", help="the only place where the image may run"
    )
    sign.add_argument(
        "--header-size",
        type=_word,
        default=image.HEADER_BYTES,
        metavar="N",
        help="the bytes before the firmware (default: %(default)s)",
    )
    signer.add_deterministic(sign)
    verify.add_argument(
        "--min-counter", type=_word, default=0, metavar="N", help="refuse a lower security counter"
    )
    options.add_twice(verify)
    options.add_json(show)
    for each in (sign, verify):
        options.add_operation(each)


def run(args: Namespace) -> bool:
    return bool(args.action(args))


def _sign(args: Namespace) -> bool:
    """Put a header before a firmware, and its counter, the public key and a signature after it."""
    version = image.Version.parse(args.version)
    counter = version.counter if args.counter is None else args.counter
    layout = {"load_address": args.load_address, "header_bytes": args.header_size}
    with files.Outputs({"--key": args.key, "--in": args.input}, force=args.force) as outputs:
        output = outputs.add("--out", args.out, binary=True)
        body = files.read_limited(args.input, image.MAX_BYTES)
        with signer.opened(args, operation.add_trace(args, outputs)) as own:
            output.write(image.sign(body, own.key, own.sign, version, counter, **layout))
    print(f"signed: {own.work}; image in {files.output_label(args.out)}", file=outputs.report)
    return True


def _verify(args: Namespace) -> bool:
    """Check an image as the boot library does."""
    with files.Outputs({"--pub": args.pub, "--in": args.input}, force=args.force) as outputs:
        trace = operation.add_trace(args, outputs)
        key = operation.read_key(keys.PublicKey, args.pub, args.alg)
        image.key_hash(key)  # Refuses a key that no image can have.
        data = files.read_limited(args.input, image.MAX_BYTES)
        try:
            signed = image.Image.decode(data)
        except InputError as error:
            if len(data) > image.MAX_BYTES:
                raise
            fault: str | None = str(error)
        else:
            with operation.open_device(args, trace) as device:
                fault = signed.fault(device, key, args.min_counter, twice=args.twice)
    if fault:
        print(f"invalid: {fault}")
        return False
    release = f"version {signed.version}, counter {signed.counter:,}"
    print(f"valid: {release}; {key.algorithm}, {device.cycles:,} cycles")
    return True


def _show(args: Namespace) -> bool:
    """Print what an image says of itself, without checking it."""
    data = files.read_limited(args.input, image.MAX_BYTES)
    with operation.blaming(args.input):
        shown = image.Image.decode(data)
    fields = {
        "version": str(shown.version),
        "counter": shown.counter,
        "load_address": shown.load_address,
        "header_bytes": shown.header_bytes,
        "body_bytes": shown.body_bytes,
        "algorithm": shown.key.algorithm.name,
        "key_hash": image.key_hash(shown.key).hex(),
    }
    if args.json:
        print(json.dumps(fields, indent=2))
        return True
    fields["load_address"] = "any" if shown.load_address is None else hex(shown.load_address)
    print(*(f"{name.replace('_', ' ')}: {value}" for name, value in fields.items()), sep="\n")
    print("The signature was not checked.")
    return True


def _key_hash(args: Namespace) -> bool:
    """Print the hash of a root key, which is all that a device holds of it."""
    print(image.key_hash(operation.read_key(keys.PublicKey, args.pub, args.alg)).hex())
    return True


def _word(text: str) -> int:
    try:
        value = int(text, 16 if "x" in text.lower() else 10)
    except ValueError:
        value = -1
    if not 0 <= value < 2**32:
        raise ArgumentTypeError("must be a number of 32 bits, in decimal or after 0x")
    return value
