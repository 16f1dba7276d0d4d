"""Says what a build lacks for a command. The engine's own answer, BadCommand, does not."""

from signet.schemes import COMMANDS
from signet.spec.algorithms import Algorithm, Falcon
from signet.spec.commands import Descriptor
from signet.spec.errors import InputError
from signet.spec.ports import KERNELS, Command, Op
from signet.spec.presets import Preset


def lack(build: Preset, op: int, alg: Algorithm) -> str | None:
    """Return why the build cannot run this operation, or None if it can."""
    if (op, alg.code) in COMMANDS:
        return _unmet(build, COMMANDS[op, alg.code])
    if op in KERNELS:
        return f"the kernels are ML-DSA's, not {alg}'s"
    if isinstance(alg, Falcon):
        return f"only verification is built for {alg}"
    return f"only key generation, signing and verification are built for {alg}"


def _unmet(build: Preset, command: Descriptor) -> str | None:
    for need in command.needs:
        if not need.is_met(build):
            values = ", ".join(f"{switch}=0" for switch in need.switches)
            return f"{build.name} has no {need.name} ({values})"
    return None


def require(build: Preset, alg: Algorithm, check: str, *ops: Op) -> None:
    """Refuse a check that the build cannot make, before the operation that it would follow."""
    for op in ops:
        if cause := lack(build, op, alg):
            raise InputError(f"{check} is not possible: {cause}")


def explain_refusal(build: Preset, command: Command) -> str | None:
    descriptor = COMMANDS.get((command.op, command.alg))
    return _unmet(build, descriptor) if descriptor else None
