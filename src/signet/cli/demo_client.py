"""The demo of an engine that only verifies: a certificate, then a message under it."""

from argparse import Namespace
from pathlib import Path

from signet import files
from signet.cli import demo_text, operation
from signet.device import Device
from signet.measure import samples
from signet.measure.samples import Sample
from signet.pki import containers
from signet.pki.certificates import Certificate
from signet.pki.chain import Chain
from signet.spec.errors import InputError
from signet.spec.presets import Preset


def run(args: Namespace, build: Preset) -> bool:
    if args.file is not None:
        raise InputError(
            f"{build.name} only verifies {args.alg}, so the demo cannot sign a file: "
            "leave it out, or try 'signet verify'"
        )
    sample = samples.load(args.alg)
    message, signature = sample.first
    contents = {
        "root.pem": _pem(sample.root),
        "signer.pem": _pem(sample.certificate),
        "message": message,
        "message.sig": signature,
    }
    folder = demo_text.SUGGESTED_FOLDER if args.keep is None else args.keep
    paths = {name: str(Path(folder, name)) for name in contents}
    with files.Outputs({}, force=args.force) as outputs:
        if args.keep is not None:
            outputs.add_folder(args.keep)
            for name, content in contents.items():
                outputs.add_file(name, paths[name]).write(content)
        with operation.open_build(args, build) as device:
            as_expected = _perform(device, sample)
    if as_expected:
        _explain(args, *map(demo_text.operand, paths.values()))
    return as_expected


def _perform(device: Device, sample: Sample) -> bool:
    (message, signature), key = sample.first, sample.key
    demo_text.show_title(key.algorithm, device)
    print("  Files   samples, signed by another implementation: this engine only verifies\n")

    trusted = Chain([sample.root], [sample.certificate]).verify(device, ignore_dates=True).ok
    outcome = f"{demo_text.acceptance(trusted)} ({len(sample.certificate.der):,} bytes)"
    demo_text.show_step("1. Verify a certificate", device, outcome)

    accepted = device.verify(key.algorithm, key.raw, message, signature)
    outcome = f"{demo_text.acceptance(accepted)} ({len(signature):,}-byte signature)"
    demo_text.show_step("2. Verify its message", device, outcome)

    changed = bytes([message[0] ^ 1]) + message[1:]
    fooled = device.verify(key.algorithm, key.raw, changed, signature)
    outcome = f"{demo_text.refusal(fooled)} (one bit differs)"
    demo_text.show_step("3. Verify a changed copy", device, outcome)

    print(f"\n{demo_text.COUNTING}")
    return trusted and accepted and not fooled


def _explain(args: Namespace, root: str, signer: str, message: str, signature: str) -> None:
    if args.keep is None:
        print("To do the same with one command, keep the files:\n")
        chosen = "" if args.preset is None else f" --preset {args.preset.name}"
        chosen += "".join(f" --param {name}={value}" for name, value in args.params)
        print(f"  signet demo --keep {demo_text.SUGGESTED_FOLDER} --alg {args.alg}{chosen}")
    else:
        print(f"The files are in {files.quote(args.keep)}. One command does the same:\n")
    print(f"  signet verify-cert --ca {root} {signer} \\\n      --in {message} --sig {signature}")


def _pem(certificate: Certificate) -> bytes:
    return containers.pack(containers.Item(containers.CERTIFICATE, certificate.der), as_pem=True)
