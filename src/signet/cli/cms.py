"""`sign` and `verify` with --cms."""

from argparse import Namespace
from contextlib import ExitStack, redirect_stdout

from signet import files
from signet.cli import messages, operation, signer, trust
from signet.pki import certificates, cms
from signet.spec.errors import InputError

SUFFIX = ".p7s"


def sign(args: Namespace) -> bool:
    _refuse_options(args, "pub")
    name = _message(args)
    if name is None or args.cert is None:
        raise InputError("--cms needs a message, and --cert with the signer's certificate")
    out = _signature(name, "--out", args.out)
    inputs = {"--key": args.key, "--cert": args.cert, "--in": name}
    with files.Outputs(inputs, force=args.force) as outputs:
        output = outputs.add("--out", out, binary=True)
        chain = trust.read_certificates([args.cert], certificates.MAX_CHAIN)
        trace = operation.add_trace(args, outputs)
        with messages.reading(name, "hashing") as message, signer.opened(args, trace) as own:
            if args.verify and "verify" not in own.device.preset.operations:
                raise InputError(f"--verify is not possible: {own.device.preset.name} only signs")
            output.write(cms.sign(message, own.key, chain, own.sign))
    print(f"signed: {own.work}; CMS signature in {files.output_label(out)}", file=outputs.report)
    return True


def verify(args: Namespace) -> bool:
    _refuse_options(args, "pub", "alg", "sig_format")
    name = _message(args)
    signature = _signature(name, "--sig", args.sig)
    inputs = {"--sig": signature, "--in": name, **trust.inputs(args)}
    with ExitStack() as opened:
        outputs = opened.enter_context(files.Outputs(inputs, force=args.force))
        trace = operation.add_trace(args, outputs)
        data = files.read_limited(signature, cms.MAX_FILE_BYTES)
        with operation.blaming(signature):
            signed = cms.SignedData.decode(data, files.input_label(signature))
        if args.out is not None and signed.content is None:
            raise InputError("--out is for the content inside a signature, and this is detached")
        checks = cms.Verification(signed, *trust.read(args))
        message = (
            None if name is None else opened.enter_context(messages.reading(name, "verifying"))
        )
        with operation.open_device(args, trace, checks.algorithms) as device:
            verdict = checks.verify(device, message, **trust.rules(args))
        if verdict and args.out is not None:
            outputs.add("--out", args.out).write(signed.content or b"")
    with redirect_stdout(outputs.report):
        return trust.show(verdict, as_json=args.json)


def _refuse_options(args: Namespace, *more: str) -> None:
    for name in ("mu", "digest", "context", "prehash", *more):
        if getattr(args, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} has no place in CMS: leave it out")


def _message(args: Namespace) -> str | None:
    names: list[str] = list(dict.fromkeys(args.messages + args.files))
    if len(names) > 1:
        raise InputError(f"--cms takes one message, and there are {len(names)}")
    return names[0] if names else None


def _signature(message: str | None, option: str, given: str | None) -> str:
    if given is not None:
        return given
    if message in (None, files.STANDARD_STREAM):
        raise InputError(f"--cms needs {option}, as there is no file's name to add {SUFFIX} to")
    return f"{message}{SUFFIX}"
