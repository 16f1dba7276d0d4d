"""Run known answers on the synthesized verify-tiny."""

import argparse
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from signet.backends.sim.simulator import Simulator
from signet.device import Device
from signet.measure.known_answers import kat
from signet.spec import presets
from signet.spec.algorithms import ML_DSA
from signet.spec.errors import SignetError
from verification.command import exit_with
from verification.netlist import gates
from verification.netlist.answers import Lockstep, wrong_answers


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verification.netlist", description=__doc__)
    parser.add_argument("--only", choices=_CHECKS, help="default: all")
    parser.add_argument("--seed", type=_count, default=1, help="of the netlist's initial state")
    parser.add_argument("--jobs", type=int, choices=(1, 2), default=2)
    parser.add_argument(
        "--flips", type=_count, default=sys.maxsize, help="default: every guarded bit"
    )
    parser.add_argument("files", type=Path, nargs="*", help="more known answers for the netlist")
    args = parser.parse_args()
    names = [args.only] if args.only else list(_CHECKS)
    with ProcessPoolExecutor(args.jobs) as pool:
        return 0 if all([*pool.map(_run, names, [args] * len(names))]) else 1


def _count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _run(name: str, args: argparse.Namespace) -> bool:
    try:
        failures = list(_CHECKS[name](args))
    except SignetError as error:
        failures = [str(error)]
    for failure in failures:
        print(f"FAILED in {name}: {failure}", flush=True)
    return not failures


def _check_gates(args: argparse.Namespace) -> Iterator[str]:
    preset = presets.VERIFY_TINY
    netlist = gates.Netlist(preset, args.seed)
    both = Lockstep(netlist, Simulator(preset))
    with Device(both, preset) as device:
        yield from wrong_answers(device, ML_DSA)
        for file in kat.run(args.files, device).files if args.files else ():
            yield from (f"{case} in {file.path.name}: {cause}" for case, cause in file.failures)
        _summarise(f"The netlist of {preset.name}", both)

        # Synthesis could have merged a guard away.
        guarded = netlist.guarded
        flipped = random.Random(args.seed).sample(guarded, min(args.flips, len(guarded)))
        if not guarded or netlist.wipes_after(None):
            yield "it has no guarded flip-flop, or wipes without a flip"
        yield from (f"{name} flips unnoticed" for name in flipped if not netlist.wipes_after(name))
        print(f"Flipped {len(flipped)} of its {len(guarded)} guarded flip-flops", flush=True)

        netlist.spoil_program()
        yield from _must_fail("a netlist with another program", device)


def _must_fail(what: str, device: Device) -> Iterator[str]:
    try:
        cause = next(wrong_answers(device, ML_DSA[:1]), None)
    except SignetError as error:
        cause = str(error)
    if cause is None:
        yield f"{what} passes too"
    else:
        print(f"As it must, {what} fails: {cause}", flush=True)


def _summarise(subject: str, both: Lockstep) -> None:
    runs = f"{both.commands} commands and {both.cycles:,} cycles"
    print(f"{subject} agrees with the RTL in Verilator on {runs}", flush=True)


_CHECKS = {"gates": _check_gates}

if __name__ == "__main__":
    exit_with(main)
