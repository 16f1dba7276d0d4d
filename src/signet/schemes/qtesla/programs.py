"""qTESLA's key generation, signing and verification."""

from dataclasses import replace

from signet.microcode.block import Block, Span
from signet.microcode.isa import Absorb, Condition, Flow
from signet.microcode.machine import MACHINES
from signet.microcode.program import Program, Section
from signet.microcode.words import Region, joined
from signet.schemes.qtesla import isa, tables
from signet.schemes.qtesla.isa import Origin, Sink, Term, Use
from signet.schemes.qtesla.ring import Arithmetic
from signet.schemes.qtesla.sets import SETS, Constants
from signet.spec.ports import Op

#: By Overlap: the baseline of published comparisons, in which units take turns, and our own.
_STEPWISE = replace(MACHINES[0], stepwise=True)
_MACHINES = (_STEPWISE, MACHINES[1], MACHINES[1], _STEPWISE, _STEPWISE, MACHINES[1])


def write(section: Section, schedule: int) -> None:
    for each in SETS:
        Operations(Program(section, _MACHINES[schedule], each.alg, Block), each).write()


SECTIONS = {"qtesla": write}
ROMS = tables.roms


class Operations(Arithmetic):
    def __init__(self, program: Program[Block], parameters: Constants) -> None:
        super().__init__(parameters)
        self.program = program
        self.s, self.e, self.a, self.y, self.v, self.c = (self.polynomial() for _ in range(6))

        free = Region(0, isa.PACKED_ADDR)
        self.seed_e, self.seed_s, self.seed_a, self.seed_y = (free.take(4) for _ in range(4))
        self.rnd, self.digest = free.take(4), free.take(8)
        self.rho, self.commitment = free.take(4), free.take(4)

    def write(self) -> None:
        self.generate()
        self.sign()
        with self.program.block(Op.VERIFY) as b:
            self.verify(b)
        self.program.barrier(Flow.FINISH)
        self.program.link()

    def generate(self) -> None:
        program = self.program
        with program.block(Op.KEYGEN) as b:
            b.receive(self.rho, last=True)
            b.shake(self.rho)
            b.squeeze(joined([self.seed_e, self.seed_y]))
            self.load_twiddles(b)
        program.verdict()

        for origin, secret, seed in (
            (Origin.GAUSS_E, self.e, self.seed_e),
            (Origin.GAUSS_S, self.s, self.seed_s),
        ):
            with program.block(origin.name) as b:
                self.load(b, origin, secret, seed)
            program.barrier(Flow.RETRY, origin.name)

        with program.block() as b:
            self.forward(b, self.s, Sink.A, self.v)
            self.load(b, Origin.PUBLIC, self.a, self.seed_a)
            self.times_a(b)
            self.inverse(b)
            b.send(self.rows(b, Term.SUM, self.e, purpose=Use.PACK_T))
            b.send(self.seed_a)
            for secret in (self.s, self.e):
                b.send(self.rows(b, Term.BANK, secret, purpose=Use.PACK_SECRET))
            b.send(joined([self.seed_a, self.seed_y]), last=True)
        program.barrier(Flow.FINISH)

    def sign(self) -> None:
        program = self.program
        with program.block(Op.SIGN) as b:
            self.load_twiddles(b)
            self.load(b, Origin.SECRET, self.s)
            self.load(b, Origin.SECRET, self.e)
            b.receive(joined([self.seed_a, self.rnd]))
            self.hash_message(b)
            b.shake(joined([self.seed_y, self.digest]))
            b.squeeze(self.rho)
            self.forward(b, self.s, Sink.A, self.s)
            self.keep(b, self.s)
            self.forward(b, self.e, Sink.A, self.e)
            self.load(b, Origin.PUBLIC, self.a, self.seed_a)
            self.keep(b, self.e)
        program.verdict()

        with program.block("attempt") as b:
            self.attempt(b)
        program.barrier(Flow.RETRY, "attempt")

        with program.block() as b:
            b.send(self.rows(b, Term.BANK, self.y, purpose=Use.PACK_Z))
            b.send(self.commitment, last=True)
        program.barrier(Flow.FINISH)

    def attempt(self, b: Block) -> None:
        """The check of w fails more often, so it comes first. It is the same for w and -w."""
        self.load(b, Origin.MASK, self.y, self.rho)
        self.forward(b, self.y, Sink.A, self.v)
        self.rows(b, Term.ZERO, to=self.c)
        self.times_a(b)
        self.inverse(b)
        self.hash_high(b, self.rows(b, Term.CORE, to=self.v, purpose=Use.HIGH))
        b.squeeze(self.commitment)
        self.load(b, Origin.CHALLENGE, self.c, self.commitment)
        self.forward(b, self.c, Sink.B, self.c)

        self.rows(b, Term.BANK, self.e, Sink.A)
        self.multiply(b)
        self.inverse(b)
        self.rows(b, Term.DIFFERENCE, self.v, purpose=Use.CHECK_W)
        with b.only_if(Condition.NOT_REJECTED):
            self.restore(b, self.c, Sink.B)
            self.rows(b, Term.BANK, self.s, Sink.A)
            self.multiply(b)
            self.inverse(b)
            self.rows(b, Term.SUM, self.y, self.y, Use.CHECK_Z)

    def verify(self, b: Block) -> None:
        t, z = self.e, self.y
        self.load_twiddles(b)
        self.load(b, Origin.T, t)
        b.receive(self.seed_a)
        self.forward(b, t, Sink.A, t)
        self.load(b, Origin.Z, z)
        b.receive(self.commitment)
        self.hash_message(b)
        self.rows(b, Term.ZERO, to=self.c)
        self.load(b, Origin.CHALLENGE, self.c, self.commitment)
        self.forward(b, self.c, Sink.B, self.c)
        self.restore(b, t, Sink.A)
        self.multiply(b)
        self.load(b, Origin.PUBLIC, self.a, self.seed_a)
        self.rows(b, Term.CORE, to=self.v)

        self.forward(b, z, Sink.A, z)
        self.times_a(b)
        self.rows(b, Term.DIFFERENCE, self.v, self.v)
        self.rows(b, Term.BANK, self.v, Sink.A)
        self.inverse(b)
        self.hash_high(b, self.rows(b, Term.CORE, purpose=Use.HIGH))
        b.expect_hash(self.commitment)

    def times_a(self, b: Block) -> None:
        self.rows(b, Term.BANK, self.a, Sink.B)
        self.multiply(b)

    def hash_message(self, b: Block) -> None:
        b.shake(end=Absorb.MESSAGE)
        b.squeeze(self.digest)

    def hash_high(self, b: Block, high: Span) -> None:
        b.shake(high, self.digest)
