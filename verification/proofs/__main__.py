"""Prove the properties in formal/ of the cells, the bus wrappers and the scoreboard."""

import argparse

from verification.command import exit_with
from verification.proofs import catalogue, runner


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verification.proofs", description=__doc__)
    runner.add_options(parser)
    proofs = (*catalogue.CELLS, *catalogue.BUS, *catalogue.SCOREBOARD)
    return 0 if runner.run(proofs, parser, parser.parse_args()) else 1


if __name__ == "__main__":
    exit_with(main)
