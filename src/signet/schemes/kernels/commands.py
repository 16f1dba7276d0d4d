"""The kernels' commands."""

from collections.abc import Iterator
from dataclasses import replace

from signet.spec.algorithms import ML_DSA, RHO_BYTES, MlDsa
from signet.spec.commands import (
    SHAKE128_WORDS,
    SHAKE256_WORDS,
    Descriptor,
    Entry,
    Need,
    Rights,
    hashing,
)
from signet.spec.packets import MESSAGE, Segment, whole
from signet.spec.ports import BEAT_BYTES, Op, Status

_NEEDS = (Need("kernels", ("Kernels",)),)
_HASH_NEEDS = (Need("hash commands", ("Kernels", "Hashes")),)
# Software that gives a kernel a secret zeroizes afterwards.
_RIGHTS = Rights(public_data=True, refusal=Status.BAD_OPERAND)


def _commands(alg: MlDsa) -> Iterator[Descriptor]:
    def command(op: Op, takes: tuple[Segment, ...], gives: str) -> Descriptor:
        entry = Entry("kernels", op, alg if op is Op.ADD else None)
        units = {"kernels": ("load", "store")}
        return Descriptor(op, alg, _NEEDS, entry, units, takes, (Segment(gives),), _RIGHTS)

    length = whole("length of the output", "length", BEAT_BYTES)
    for op, rate in ((Op.SHAKE128, SHAKE128_WORDS), (Op.SHAKE256, SHAKE256_WORDS)):
        yield replace(
            command(op, (length, MESSAGE), "so many bytes"),
            needs=_HASH_NEEDS,
            entry=Entry("hashes", op),
            units={"kernels": ("move",)},
            settings=hashing(rate),
        )

    # The operand is 16 * row + column.
    yield replace(
        command(Op.EXPAND_A, (whole("rho", "rho", RHO_BYTES),), "polynomial"),
        units={"mldsa": ("matrix",), "kernels": ("load", "store")},
        settings=hashing(SHAKE256_WORDS, operand_bits=0x77),
    )
    yield command(Op.ADD, (whole("vector", "a"), whole("vector", "b")), "vector")
    a, b = whole("polynomial", "a"), whole("polynomial", "b")
    for op, takes in ((Op.NTT, (a,)), (Op.INVERSE_NTT, (a,)), (Op.POINTWISE, (a, b))):
        yield command(op, takes, "polynomial")


def _sha3(op: int, bits: int) -> Descriptor:
    """FIPS 202, section 6.1. It needs none of the kernels' own units."""
    name, digest = f"SHA3-{bits}", Segment(f"digest ({bits // 8} bytes)", bits // 8)
    settings = hashing((1600 - 2 * bits) // 64, suffix=0x06)
    entry = Entry("hashes", name)
    return Descriptor(
        op, None, _HASH_NEEDS, entry, {}, (MESSAGE,), (digest,), _RIGHTS, settings, name=name
    )


SHA3 = tuple(_sha3(op, bits) for op, bits in enumerate((256, 384, 512)))
COMMANDS = (*(command for alg in ML_DSA for command in _commands(alg)), *SHA3)
