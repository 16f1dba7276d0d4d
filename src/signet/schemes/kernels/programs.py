"""The kernel commands. Each writes every slot and word before it reads it.

A polynomial leaves by way of the MAC unit, whose products are divided by 256. Multiplying by a
constant 256 passes it on unchanged.
"""

from collections.abc import Callable
from dataclasses import replace

from signet.microcode import isa
from signet.microcode.block import Slot, Span, accumulator, key, plain, vector
from signet.microcode.isa import Absorb, Flow, Operand, Transform
from signet.microcode.machine import LEAN_MACHINES
from signet.microcode.program import Program, Section
from signet.schemes.kernels.commands import SHA3
from signet.schemes.kernels.isa import KernelLoad, KernelStore, Squeeze
from signet.schemes.mldsa.block import RHO, MlDsaBlock
from signet.spec.algorithms import ML_DSA, MlDsa
from signet.spec.ports import BEAT_BYTES, Op

PAGE_WORDS = 128
#: Two polynomials of 32-bit coefficients: one is moved while the other is converted.
PAGES = (Span(PAGE_WORDS, PAGE_WORDS), Span(2 * PAGE_WORDS, PAGE_WORDS))

#: The load unit and the transform unit share the way into the key and vector banks.
_OPERAND_PORT = "operand port"
_FACTOR, _OTHER = vector(0), vector(1)


def _program(section: Section, schedule: int, level: MlDsa | None = None) -> Program[MlDsaBlock]:
    return Program(section, replace(LEAN_MACHINES[schedule], passing_slots=1), level, MlDsaBlock)


def hashes(section: Section, schedule: int) -> None:
    program = _program(section, schedule)
    with program.block(Op.SHAKE128, Op.SHAKE256) as b:
        b.add(Squeeze(), writes=["input"])
        b.shake(end=Absorb.MESSAGE)
    program.verdict()
    with program.block() as b:
        b.add(Squeeze(send=True))
    program.barrier(Flow.FINISH)

    for command in SHA3:
        digest = Span(0, (command.gives[0].size or 0) // BEAT_BYTES)
        with program.block(command.entry.label) as b:
            b.shake(end=Absorb.MESSAGE)
            b.squeeze(digest)
        program.verdict()
        with program.block() as b:
            b.send(digest, last=True)
        program.barrier(Flow.FINISH)
    program.link()


def write(section: Section, schedule: int) -> None:
    program = _program(section, schedule)
    for op, compute in _POLYNOMIALS.items():
        with program.block(op) as b:
            store(b, compute(b), PAGES[0])
        program.verdict()
        with program.block() as b:
            b.send(PAGES[0], last=True)
        program.barrier(Flow.FINISH)
    program.link()

    # Only the addition depends on the level.
    for level in ML_DSA:
        add(_program(section, schedule, level), level)


SECTIONS = {"hashes": hashes, "kernels": write}


def expand_a(b: MlDsaBlock) -> Slot:
    """The command's row and column are added to those of the instruction."""
    b.receive(RHO, last=True)
    b.seed_matrix(RHO)
    fill(b, _FACTOR, 256)
    return b.total(accumulator(0), b.matrix(0, 0), _FACTOR, add=False)


def ntt(b: MlDsaBlock) -> Slot:
    fill(b, _FACTOR, 256)
    receive(b, plain(0), PAGES[0], last=True)
    b.add(isa.Ntt(Transform.TO_KEY), [plain(0)], [key(0), _OPERAND_PORT])
    return b.total(accumulator(0), key(0), _FACTOR, add=False)


def inverse_ntt(b: MlDsaBlock) -> Slot:
    fill(b, _FACTOR, 1)
    receive(b, key(0), PAGES[0], last=True)
    return b.finish(accumulator(0), key(0), _FACTOR, add=False)


def pointwise(b: MlDsaBlock) -> Slot:
    receive(b, key(0), PAGES[0])
    receive(b, _FACTOR, PAGES[1], scaled=True, last=True)
    return b.total(accumulator(0), key(0), _FACTOR, add=False)


_POLYNOMIALS: dict[Op, Callable[[MlDsaBlock], Slot]] = {
    Op.EXPAND_A: expand_a,
    Op.NTT: ntt,
    Op.INVERSE_NTT: inverse_ntt,
    Op.POINTWISE: pointwise,
}


def add(program: Program[MlDsaBlock], level: MlDsa) -> None:
    """The sums wait in the accumulators until all the input has been checked."""
    with program.block(Op.ADD) as b:
        fill(b, _FACTOR, 256)
        fill(b, _OTHER, 0)
        for n in range(2 * level.k):
            receive(b, key(n % 2), PAGES[n % 2], last=n == 2 * level.k - 1)
            b.multiply(accumulator(n % level.k), key(n % 2), _FACTOR, add=n >= level.k)
    program.verdict()
    with program.block() as b:
        for i in range(level.k):
            store(b, b.total(accumulator(i), key(0), _OTHER, add=True), PAGES[i % 2])
            b.send(PAGES[i % 2], last=i == level.k - 1)
    program.barrier(Flow.FINISH)
    program.link()


def fill(b: MlDsaBlock, slot: Slot, value: int) -> None:
    constant, scaled = {0: (0, False), 1: (1, False), 256: (1, True)}[value]
    payload = KernelLoad(True, scaled, Operand[slot.bank.upper()], slot.index, constant)
    b.add(payload, writes=[slot, _OPERAND_PORT])


def receive(
    b: MlDsaBlock, slot: Slot, page: Span, *, scaled: bool = False, last: bool = False
) -> None:
    b.receive(page, last=last)
    payload = KernelLoad(False, scaled, Operand[slot.bank.upper()], slot.index, page.addr)
    b.add(payload, page.cells(), [slot, _OPERAND_PORT])


def store(b: MlDsaBlock, slot: Slot, page: Span) -> None:
    payload = KernelStore(slot.bank == "sum", slot.index, page.addr // PAGE_WORDS)
    b.add(payload, [slot], page.cells())
