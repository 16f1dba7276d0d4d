"""Drives the simulated engine's ports: plainly for a device, and roughly for tests."""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from signet.backends.sim import binding
from signet.backends.sim.binding import Entropy, Progress, Signal
from signet.backends.transport import Packet, Reply
from signet.flow import builder, verilator
from signet.flow.builder import Variant
from signet.spec.errors import InputError, SimulationError
from signet.spec.ports import BEAT_BYTES, UNITS, Command, Status
from signet.spec.presets import Preset

# Far more than an engine spends between two beats, or on one signing attempt.
WATCHDOG_CYCLES = 1_000_000

# Python sees Ctrl-C only between calls into the harness.
_CYCLES_PER_CALL = 20_000


class Burst(NamedTuple):
    """Whole beats of input. With `last_bytes`, the value of in_bytes_i, they end the packet."""

    data: bytes
    last_bytes: int | None = None


class Interrupt(NamedTuple):
    """A one-cycle pulse during a command. The command is accepted in cycle 0."""

    signal: Signal
    cycle: int


@dataclass(frozen=True)
class Observation(Reply):
    """A reply, with what the harness itself counted."""

    edges: int = 0  # from the command's acceptance to its end
    waited: int = 0  # before its acceptance


def version() -> str:
    return verilator.version()


class Simulator:
    """A powered engine, just out of reset."""

    def __init__(
        self,
        preset: Preset | Path,
        variant: Variant | None = None,
        *,
        trace: Path | None = None,
        state_seed: int = 0,
        watchdog: int = WATCHDOG_CYCLES,
    ) -> None:
        """`preset` may be a library that was built elsewhere around the same harness.

        A `state_seed` other than 0 starts every register and memory at random.
        """
        variant = variant or Variant()
        if trace is not None:
            variant = replace(variant, waveform=builder.waveform_format(trace))
        library = preset if isinstance(preset, Path) else builder.library(preset, variant)
        self._harness = binding.Harness(library)
        self._harness.call("power_up", state_seed, watchdog)
        self._recording = False
        if trace is not None:
            self._record(trace)

    def close(self) -> None:
        """Raises InputError if the waveform could not be written whole."""
        try:
            if self._recording:
                self._stop_recording()
        finally:
            self._harness.close()

    def execute(
        self, command: Command, packet: Packet, interrupt: Interrupt | None = None
    ) -> Observation:
        return self.execute_bursts(command, bursts(packet), interrupt)

    def execute_bursts(
        self, command: Command, packet: Iterable[Burst], interrupt: Interrupt | None = None
    ) -> Observation:
        """Offer a command at once, even during a wipe, and run it to its end."""
        offer = binding.Command(
            command.op, command.alg, command.mode, command.context_len, *(interrupt or ())
        )
        try:
            self._harness.call("offer", offer)
            self._feed(iter(packet))
        except SimulationError:
            self.pulse(Signal.RESET)
            raise
        except BaseException:
            self._harness.call("cancel")
            self.wait_ready()
            raise
        return self._observation()

    def wait_ready(self) -> int:
        return self._harness.call("wait_ready")

    def zeroize(self) -> None:
        self.pulse(Signal.ZEROIZE)

    def start_profiling(self) -> None:
        """Sample every cycle of the commands that follow, for `profile`."""
        self._harness.call("start_profiling")

    def profile(self) -> dict[str, list[bool]]:
        """Return each unit's activity, the beats and the attempts of the last command, by cycle."""
        result = self._result()
        samples = result.samples[: result.sample_count]
        return {
            name: [bool(sample >> bit & 1) for sample in samples]
            for bit, name in enumerate(binding.SAMPLE_BITS)
        }

    def pulse(self, signal: Signal, cycles: int = 1) -> None:
        """Hold a signal, or none, for some cycles between commands."""
        self._harness.call("pulse", signal, cycles)

    def set_noise(
        self,
        seed: int = 0,
        *,
        input_stalls: float = 0,
        output_stalls: float = 0,
        longest_stall: int = 300,
        garbage: bool = False,
    ) -> None:
        """Stall each beat with a given chance, and put garbage on the inputs that do not count."""
        if longest_stall < 1:
            raise InputError("a stall lasts at least one cycle")
        noise = binding.Noise(seed, input_stalls, output_stalls, longest_stall, garbage)
        self._harness.call("set_noise", noise)

    def set_entropy(self, source: Entropy) -> None:
        """At first it is the operating system's."""
        self._harness.call("set_entropy", source)

    def _record(self, path: Path) -> None:
        self._harness.record(path)
        self._recording = True

    def _stop_recording(self) -> None:
        self._recording = False
        self._harness.stop_recording()

    def _feed(self, packet: Iterator[Burst]) -> None:
        more_input = True
        while (state := self._harness.call("run", _CYCLES_PER_CALL, more_input)) != Progress.ENDED:
            if state != Progress.STARVED:
                continue
            burst = next(packet, None)
            if burst is None:
                more_input = False
            else:
                last_bytes = -1 if burst.last_bytes is None else burst.last_bytes
                self._harness.call("push", burst.data, len(burst.data) // BEAT_BYTES, last_bytes)

    def _result(self) -> binding.Result:
        result = binding.Result()
        self._harness.call("result", result)
        return result

    def _observation(self) -> Observation:
        result = self._result()
        return Observation(
            status=Status(result.status),
            output=ctypes.string_at(result.output, result.output_size),
            cycles=result.cycles,
            attempts=result.attempts,
            busy=dict(zip(UNITS, result.busy, strict=True)),
            edges=result.edges,
            waited=result.waited,
        )


def bursts(packet: Packet) -> Iterator[Burst]:
    """Cut a packet into beats, holding one back until it is known whether it is the last."""
    yield Burst(packet.head)
    pending = b""
    for piece in packet.tail:
        pending += piece
        ready = max(len(pending) - 1, 0) // BEAT_BYTES * BEAT_BYTES
        yield Burst(pending[:ready])
        pending = pending[ready:]
    yield Burst(pending.ljust(BEAT_BYTES, b"\0"), len(pending))
