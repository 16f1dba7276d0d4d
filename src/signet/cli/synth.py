"""Synthesize the engine with Yosys, and report its area and delay."""

from argparse import ArgumentParser, Namespace

from signet.cli import options, report


def configure(parser: ArgumentParser) -> None:
    options.add_json(parser)
    options.add_preset(parser)


def run(args: Namespace) -> bool:
    from signet import synth  # Slow to import.

    return report.show(synth.run(args.preset), as_json=args.json)
