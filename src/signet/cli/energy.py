"""Estimate the energy of each operation, from a simulation of the build's gates."""

from argparse import ArgumentParser, Namespace

from signet.cli import options, report
from signet.spec.algorithms import DILITHIUM, FALCON, ML_DSA, QTESLA
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    options.add_preset(parser)
    options.add_algorithm(parser, ML_DSA + FALCON + QTESLA, default=None)
    options.add_liberty(parser)
    options.add_json(parser)


def run(args: Namespace) -> bool:
    from signet.measure.energy import estimate

    preset, alg = options.build_and_algorithm(args)
    if alg in DILITHIUM:
        raise InputError(f"there is no benchmark for {alg}: ML-DSA does the same work")
    return report.show(estimate.run(preset, alg, args.liberty), as_json=args.json)
