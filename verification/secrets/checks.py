"""Each check raises LeakError, or returns how many states or runs it compared.

States are compared with one that never held the secret, which says more than that two keys leave
the same.
"""

import itertools
import random
import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace

from signet.backends.sim.binding import Signal
from signet.backends.transport import Reply
from signet.device import protocol
from signet.schemes.kernels.commands import SHA3
from signet.spec.algorithms import K_BYTES, RHO_BYTES, MlDsa, QTesla
from signet.spec.ports import BEAT_BYTES, KERNELS, Command, Op, Status
from verification.bench.base import WIPE_CYCLES, Bench, Job, finish
from verification.bench.engine import Engine
from verification.bench.model import Design, State, differences
from verification.bench.peripheral import Peripheral
from verification.bench.report import LeakError
from verification.secrets.cases import Case, cases, kernel_jobs

#: They show what time shows too, and stay for the caller until zeroize or reset.
_COUNTERS = r"(.*\.)?(cycles|attempts)_o"
_ERASING = (Signal.ZEROIZE, Signal.RESET)
_ANY = (*_ERASING, Signal.ABORT)


class Checks:
    def __init__(self, kind: type[Bench], design: Design, draw: random.Random) -> None:
        self._kind, self._design, self._draw = kind, design, draw
        self.bench = self._power_up()
        self._blank = self.bench.state_at_rest()

    def commands(
        self, alg: MlDsa | QTesla, samples: int, swept: Container[str] = ()
    ) -> Counter[str]:
        """All that applies to each case, with interrupts in the last cycle and `samples` others."""
        counts: Counter[str] = Counter()
        parameters = self._design.parameters
        for case in cases(self.bench, alg, self._draw, bool(parameters.get("KeyCache"))):
            job, cycles = self.ending(case)
            counts["endings"] += 1
            drawn = {cycles - 1, *self._draw.sample(range(cycles + WIPE_CYCLES), samples)}
            every = range(cycles + WIPE_CYCLES if case.name in swept else 0)
            counts["interrupts"] += self.interrupts(case.name, job, drawn, _ANY)
            if every:
                zeroizes = self.interrupts(case.name, job, every, [Signal.ZEROIZE])
                counts[f"zeroizes in {case.name}"] += zeroizes
            counts["held zeroizes"] += self.held_zeroize(job, self._draw.randrange(cycles))
            if case.name == "loaded sign":
                counts["evictions"] += self.eviction(job)
            if case.name in ("stored keygen", "stored sign") and isinstance(alg, MlDsa):
                counts["bus scans"] += self.stored_seed(alg, job)
        if parameters.get("Kernels"):
            counts["kernels"] += self.kernels()
        return counts

    def any_state(self, states: int) -> int:
        """Every register and memory word starts at random, which no command could bring about."""
        for _ in range(states):
            for signal in self._kind.restarts:
                state = self._power_up(signal).state_at_rest()
                self._compare(f"{signal.name} in a random state", state, self._blank)
        return len(self._kind.restarts) * states

    def ending(self, case: Case) -> tuple[Job, int]:
        """Check runs until one ends as the case says. Return its job, and its cycles."""
        for job in case.jobs():
            before = self._prepare(job)
            reply, cycles = self._watch_output(case.name, job)
            self.bench.interrupt(Signal.NONE)
            if (job.command.op, reply.status) != (Op.LOAD_PRIVATE_KEY, Status.OK):
                self._compare(case.name, self.bench.state_at_rest(), before, counters=False)
            if reply.status == case.status and case.attempts in (None, reply.attempts):
                break
        return job, cycles

    def interrupts(
        self, name: str, job: Job, cycles: Container[int], signals: Container[Signal]
    ) -> int:
        """Give each signal in each of these cycles, of the job and of the wipe after it."""
        bench, compared = self.bench, 0
        before = self._prepare(job)
        for cycle, possible in enumerate(self._run_and_wipe(job)):
            if cycle not in cycles:
                continue
            saved = bench.save()
            for signal in (each for each in possible if each in signals):
                bench.interrupt(signal)
                erases = signal in _ERASING
                when, expected = f"{name}, {signal.name} in cycle {cycle}", self._blank
                self._compare(when, bench.state_at_rest(), expected if erases else before, erases)
                bench.restore(saved)
                compared += 1
        return compared

    def held_zeroize(self, job: Job, cycle: int) -> int:
        """A tamper signal need not fall again for the wipe to be done."""

        def while_held() -> State:
            self.bench.drive(**self.bench.hushed, zeroize_i=1)
            self.bench.clock(WIPE_CYCLES + 10)
            return self.bench.state_at_rest()

        self.bench.restore(self._blank)
        expected = while_held()
        self._prepare(job)
        next(itertools.islice(self._run_and_wipe(job), cycle, None))
        self._compare(f"ZEROIZE held from cycle {cycle}", while_held(), expected)
        return 1

    def eviction(self, job: Job) -> int:
        """No command starts while a private key is loaded, but the one that signs with it."""
        assert isinstance(self.bench, Engine)
        loaded = self._prepare(job)
        others = [op for op in Op if op != Op.SIGN_LOADED]
        for op in others:
            self.bench.restore(loaded)
            self.bench.offer(Command(op, job.command.alg))
            for _ in self.bench.handshake("cmd_ready_o"):
                if self.bench["cmd_ready_o"]:
                    break
            self._compare(f"as {op.name} starts", self.bench.state_at_rest(), self._blank, False)
        return len(others)

    def kernels(self) -> int:
        """Their output is the same whatever the block memories hold, and zeroize erases it."""
        bench = self.bench
        for job in kernel_jobs(self._draw):
            self._prepare(job)
            clean = bench.execute(job)
            self._prepare(job)
            for each in bench.signals.values():
                if each.is_memory and ".g_segment[" in each.name:
                    size = len(each.data) // each.words
                    words = (self._draw.getrandbits(each.width) for _ in range(each.words))
                    each.data[:] = b"".join(word.to_bytes(size, "little") for word in words)
            if clean.status != Status.OK or bench.execute(job) != clean:
                raise LeakError(f"{Op(job.command.op).name} reads what it did not write")
            self._prepare(job)
            bench.execute(job)
            bench.interrupt(Signal.ZEROIZE)
            self._compare("ZEROIZE after a kernel", bench.state_at_rest(), self._blank)
        return len(KERNELS) + len(SHA3)

    def stored_seed(self, alg: MlDsa, job: Job) -> int:
        """No word of the seed, K, s1, s2 or t0 is ever on the bus or the stream."""
        assert isinstance(self.bench, Peripheral)
        self._prepare(job)
        keys = self.bench.execute(Job.of(protocol.keygen(alg, job.key)))
        sk = protocol.key_pair(alg, keys.output)[1]
        secret = job.key + sk[RHO_BYTES:][:K_BYTES] + sk[RHO_BYTES + K_BYTES + alg.tr_bytes :]
        for streamed in (False, True):
            self._prepare(job)
            read = self.bench.reader(["s_axil_rdata", "m_axis_tdata"])
            shown = b"".join({read() for _ in self.bench.run(replace(job, streamed=streamed))})
            if _words(shown, 4) & _words(secret, 4):
                raise LeakError(f"{Op(job.command.op).name} shows a word of the stored key")
        return 2

    def _power_up(self, first: Signal = Signal.RESET) -> Bench:
        return self._kind(self._design, self._draw.randrange(1, 2**31), first)

    def _prepare(self, job: Job) -> State:
        self.bench.restore(self._blank)
        self.bench.provide_key(job)
        return self.bench.state_at_rest()

    def _run_and_wipe(self, job: Job) -> Iterator[tuple[Signal, ...]]:
        """Yield the signals that have a meaning in each cycle."""
        for _ in self.bench.run(job):
            yield _ANY
        for _ in range(WIPE_CYCLES):
            yield from (_ERASING for _ in self.bench.cycle())

    def _watch_output(self, name: str, job: Job) -> tuple[Reply, int]:
        """The data port shows nothing but the output packet, even while it is not valid."""
        shown: list[bytes] = []
        read = self.bench.reader([self.bench.out_port])
        reply = finish(self.bench.run(job), lambda: shown.append(read()))
        if set(shown) - _words(reply.output, BEAT_BYTES) - {bytes(BEAT_BYTES)}:
            raise LeakError(f"{name}: {self.bench.out_port} shows what is not output")
        if reply.output and reply.status != Status.OK:
            raise LeakError(f"{name}: there is output with {reply.status.name}")
        return reply, len(shown)

    def _compare(self, when: str, state: State, expected: State, counters: bool = True) -> None:
        spared = self._kind.public if counters else f"{self._kind.public}|{_COUNTERS}"
        left = [name for name in differences(state, expected) if not re.fullmatch(spared, name)]
        if left:
            raise LeakError(f"{when}: something stays in {', '.join(left)}")


def _words(data: bytes, size: int) -> set[bytes]:
    return {data[start : start + size].ljust(size, b"\0") for start in range(0, len(data), size)}
