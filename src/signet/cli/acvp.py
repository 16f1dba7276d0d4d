"""Answer a vector set of NIST's validation protocol, or print a build's registration."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from signet import files
from signet.cli import operation, options
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("prompt", nargs="?", metavar="PROMPT", help="ACVP's JSON, gzipped or not")
    task.add_argument("--capabilities", action="store_true", help="print the registration")
    parser.add_argument("--out", metavar="FILE", help="the response to write")
    options.add_force(parser)
    options.add_device(parser)


def run(args: Namespace) -> bool:
    from signet.measure.known_answers import responses

    if args.capabilities:
        if args.out is not None:
            raise InputError("--out is for a response: --capabilities prints the registration")
        print(json.dumps(responses.registration(operation.present_build(args)), indent=2))
        return True
    if args.out is None:
        raise InputError("a prompt needs --out, for its response")
    with files.Outputs({"the prompt": args.prompt}, force=args.force) as outputs:
        output = outputs.add("--out", args.out)
        prompt = responses.Prompt(Path(args.prompt))
        prompt.require(operation.present_build(args))
        with operation.open_device(args) as device:
            output.write(prompt.respond(device))
    count = len(prompt.questions)
    print(
        f"answered: {count:,} test{'s' * (count != 1)} of {prompt.mode} on {device.preset.name}; "
        f"response in {files.output_label(args.out)}",
        file=outputs.report,
    )
    return True
