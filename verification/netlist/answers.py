"""What another simulator's engine is held to: dilithium-py, and Verilator's run of the RTL."""

from collections.abc import Iterable, Iterator

from signet.backends.transport import Packet, Reply, Transport
from signet.device import Device, capabilities
from signet.spec.algorithms import MlDsa
from signet.spec.errors import SimulationError
from signet.spec.ports import Command, Op
from verification.support import reference

_MESSAGE = b"one engine, whichever tool reads it"


class Lockstep:
    """A transport to two engines, which must agree on each status, output and count of cycles."""

    def __init__(self, subject: Transport, model: Transport) -> None:
        self._engines = subject, model
        self.commands = self.cycles = 0

    def execute(self, command: Command, packet: Packet) -> Reply:
        whole = Packet(packet.head, list(packet.tail))
        reply, expected = (engine.execute(command, whole) for engine in self._engines)
        for name in ("status", "output", "cycles", "attempts"):
            if getattr(reply, name) != getattr(expected, name):
                raise SimulationError(f"{name}: {_brief(reply)}, and the RTL {_brief(expected)}")
        self.commands += 1
        self.cycles += reply.cycles
        return reply

    def wait_ready(self) -> int:
        return max(engine.wait_ready() for engine in self._engines)

    def zeroize(self) -> None:
        for engine in self._engines:
            engine.zeroize()

    def close(self) -> None:
        for engine in self._engines:
            engine.close()


def wrong_answers(device: Device, algorithms: Iterable[MlDsa]) -> Iterator[str]:
    """Each operation of the build, and a signature with each part altered."""
    for alg in algorithms:
        (pk, sk), sig = reference.keys(alg), reference.sign(alg, _MESSAGE)
        has = {op: not capabilities.lack(device.preset, op, alg) for op in (Op.KEYGEN, Op.SIGN)}
        if has[Op.KEYGEN] and device.keygen(alg, reference.SEED) != (pk, sk):
            yield f"{alg}: the keys differ"
        if has[Op.SIGN] and device.sign(alg, sk, _MESSAGE, rnd=reference.DETERMINISTIC) != sig:
            yield f"{alg}: the signature differs"
        if not device.verify(alg, pk, _MESSAGE, sig):
            yield f"{alg}: a valid signature was refused"
        for part, index in {"commitment": 0, "z": len(sig) // 2, "hint": len(sig) - 1}.items():
            altered = bytearray(sig)
            altered[index] ^= 1
            if device.verify(alg, pk, _MESSAGE, bytes(altered)):
                yield f"{alg}: a signature with another {part} was accepted"


def _brief(reply: Reply) -> str:
    return f"{reply.status.name} with {len(reply.output)} bytes after {reply.cycles} cycles"
