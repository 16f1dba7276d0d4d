"""Says what a build lacks for a command. The engine's own answer, BadCommand, does not."""

from signet import algorithms
from signet.algorithms import Algorithm, Falcon, QTesla
from signet.errors import InputError
from signet.ports import KERNELS, Command, Op
from signet.presets import Preset

# Each need: its name, and the parameters of which one must be set.
_KEYGEN = ("key generation", ("KeyGen",))
_SIGN = ("signing", ("Sign",))
_VERIFY = ("ML-DSA verification", ("Verify",))
_PRIVATE = ("operation on private keys", ("KeyGen", "Sign"))
_CACHE = ("loaded keys", ("KeyCache",))
_ROUND3 = ("round-3.1 Dilithium", ("Round3",))
_FALCON = ("Falcon", ("Falcon",))
_QTESLA = ("qTESLA", ("QTesla",))
_KERNELS = ("kernels", ("Kernels",))

_NEEDS: dict[int, list[tuple[str, tuple[str, ...]]]] = {
    Op.KEYGEN: [_KEYGEN],
    Op.SIGN: [_SIGN],
    Op.SIGN_FROM_SEED: [_SIGN],
    Op.VERIFY: [_VERIFY],
    Op.CHECK_KEY: [_PRIVATE],
    Op.LOAD_PRIVATE_KEY: [_SIGN, _CACHE],
    Op.SIGN_LOADED: [_SIGN, _CACHE],
    Op.LOAD_PUBLIC_KEY: [_VERIFY, _CACHE],
    Op.VERIFY_LOADED: [_VERIFY, _CACHE],
    **{op: [_KERNELS] for op in KERNELS},
}


def lack(build: Preset, op: int, alg: Algorithm) -> str | None:
    """Return why the build cannot run this operation, or None if it can."""
    if op in KERNELS and alg not in algorithms.ML_DSA:
        return f"the kernels are ML-DSA's, not {alg}'s"
    needs = [_ROUND3, *_NEEDS[op]] if alg in algorithms.DILITHIUM else _NEEDS[op]
    if isinstance(alg, Falcon):
        if op != Op.VERIFY:
            return f"only verification is built for {alg}"
        needs = [_FALCON]
    if isinstance(alg, QTesla):
        if op not in (Op.KEYGEN, Op.SIGN, Op.VERIFY):
            return f"only key generation, signing and verification are built for {alg}"
        needs = [_QTESLA]
    for name, switches in needs:
        if not any(build[switch] for switch in switches):
            values = ", ".join(f"{switch}=0" for switch in switches)
            return f"{build.name} has no {name} ({values})"
    return None


def require(build: Preset, alg: Algorithm, check: str, *ops: Op) -> None:
    """Refuse a check that the build cannot make, before the operation that it would follow."""
    for op in ops:
        if cause := lack(build, op, alg):
            raise InputError(f"{check} is not possible: {cause}")


def explain_refusal(build: Preset, command: Command) -> str | None:
    alg = next(alg for alg in algorithms.ALGORITHMS if alg.code == command.alg)
    return lack(build, command.op, alg)
