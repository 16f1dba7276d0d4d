"""What the checks need of a top module, whichever it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

from signet.backends.sim.binding import Signal
from signet.backends.transport import Reply
from signet.device import protocol
from signet.flow import sources
from signet.spec.ports import BEAT_BYTES, Command
from signet.spec.presets import Preset
from verification.bench.model import Design, Model, State

T = TypeVar("T")

#: Work on the ports. It yields in each cycle, just before the clock's rising edge.
Cycles = Generator[None, None, T]

WIPE_CYCLES, BRIEF_WIPE_CYCLES = 1088, 320

#: So few that the limit is quick to reach.
MAX_ATTEMPTS = 3

#: Far more than any command takes.
_WATCHDOG_CYCLES = 2_000_000


@dataclass(frozen=True)
class Job:
    command: Command
    packet: bytes = field(repr=False)
    key: bytes = field(default=b"", repr=False)  # that is put there beforehand, to stay
    streamed: bool = False  # past the peripheral's windows

    @classmethod
    def of(cls, request: protocol.Request, key: bytes = b"") -> "Job":
        return cls(request.command, request.packet.head + b"".join(request.packet.tail), key)

    def beats(self) -> list[bytes]:
        starts = range(0, len(self.packet) or 1, BEAT_BYTES)
        return [self.packet[start : start + BEAT_BYTES] for start in starts]


class Bench(Model, ABC):
    top: ClassVar[str]
    options: ClassVar[Mapping[str, int]] = {}
    #: Matches the signals that a wipe leaves: the last command, its status, and constants.
    public: ClassVar[str]
    #: The signals that bring any state at all to rest.
    restarts: ClassVar[tuple[Signal, ...]]
    #: The ports to lower or raise, to end every transfer and leave the data where it is.
    hushed: ClassVar[Mapping[str, int]]
    #: The port that carries the output packet.
    out_port: ClassVar[str]

    @classmethod
    def rtl(cls) -> dict[str, bytes]:
        return sources.read()

    @classmethod
    def design(cls, build: Preset, rtl: Mapping[str, bytes] | None = None) -> Design:
        parameters = {**build.parameters, "MaxAttempts": MAX_ATTEMPTS, **cls.options}
        return Design(cls.top, parameters, rtl or cls.rtl())

    def __init__(self, design: Design, state_seed: int, first: Signal = Signal.RESET) -> None:
        super().__init__(design, state_seed)
        self.clock()  # or a zeroize might seem to be one that is being held
        self.interrupt(first)
        self.set_assertions(True)

    @abstractmethod
    def provide_key(self, job: Job) -> None: ...

    @abstractmethod
    def run(self, job: Job) -> Cycles[Reply]: ...

    @abstractmethod
    def abort(self) -> None: ...

    @abstractmethod
    def await_wipe(self) -> None: ...

    def interrupt(self, signal: Signal) -> None:
        """Give the signal in this cycle, and wait out the wipe."""
        if signal == Signal.ABORT:
            self.abort()
        elif signal != Signal.NONE:
            self.drive(rst_ni=signal != Signal.RESET, zeroize_i=signal == Signal.ZEROIZE)
            self.clock()
        self.drive(**self.hushed, rst_ni=1, zeroize_i=0)
        self.await_wipe()

    def execute(self, job: Job) -> Reply:
        self.provide_key(job)
        return finish(self.run(job))

    def state_at_rest(self) -> State:
        self.rest_inputs()
        return self.save()

    def cycle(self) -> Cycles[None]:
        self.settle()
        yield
        self.clock()

    def handshake(self, ready: str) -> Cycles[None]:
        for _ in patience():
            self.settle()
            moves = self[ready]
            yield from self.cycle()
            if moves:
                return


def tries(limit: int = 5000) -> Iterator[int]:
    """For a search that succeeds by chance, long before this ends."""
    yield from range(limit)
    raise LookupError("the search for a case finds none")


def patience() -> Iterator[int]:
    yield from range(_WATCHDOG_CYCLES)
    raise TimeoutError("the design hangs")


def finish(work: Cycles[T], each_cycle: Callable[[], object] = lambda: None) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        each_cycle()
