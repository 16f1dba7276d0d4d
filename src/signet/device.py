"""The engine as a Python object that takes and gives the standard's byte strings."""

import os
import secrets
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from signet import algorithms, presets, protocol
from signet.algorithms import RND_BYTES, SEED_BYTES, Algorithm
from signet.errors import BadKeyError, EngineError, InputError
from signet.ports import Op, Status
from signet.presets import Preset
from signet.protocol import Message, MessageSegment, Request
from signet.sim.simulator import Simulator
from signet.transport import Reply, Transport


class Device:
    """One engine. Every operation runs on it; the host only puts bytes in order."""

    def __init__(self, transport: Transport, preset: Preset) -> None:
        self.preset = preset
        self._transport = transport
        self._lock = threading.Lock()
        self._forget_counters()

    @classmethod
    def open(
        cls,
        device: str = "sim",
        preset: str | Preset | None = None,
        trace: str | os.PathLike[str] | None = None,
        params: Mapping[str, int] | None = None,
    ) -> Self:
        """Open a device.

        `params` changes parameters of the preset.
        `trace` names a waveform to write: FST if it ends in .fst, else VCD.
        """
        if device != "sim":
            raise InputError(f"unknown device {device!r}: the only device is 'sim'")
        build = presets.lookup(preset).with_parameters(params or {})
        return cls(Simulator(build, trace=None if trace is None else Path(trace)), build)

    def close(self) -> None:
        with self._lock:
            self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def cycles(self) -> int:
        """Cycles of the last operation, from the hardware's counter."""
        return self._last.cycles

    @property
    def attempts(self) -> int:
        """Passes through the signing loop in the last operation, or 0."""
        return self._last.attempts

    @property
    def busy(self) -> Mapping[str, int]:
        """Cycles of the last operation in which each unit was at work."""
        return self._last.busy

    @property
    def wipe_cycles(self) -> int:
        """Cycles of the wipe that followed the last operation, or 0."""
        return self._wipe_cycles

    def keygen(self, alg: str | Algorithm, seed: bytes | None = None) -> tuple[bytes, bytes]:
        """Return the public key and the expanded private key of a 32-byte seed, or a fresh one."""
        alg = algorithms.lookup(alg)
        if seed is None:
            seed = secrets.token_bytes(SEED_BYTES)
        return protocol.key_pair(alg, self._output(protocol.keygen(alg, seed)))

    def public_key(self, alg: str | Algorithm, sk: bytes) -> bytes:
        """Return the public key of a private key or seed; BadKeyError if it is inconsistent."""
        if len(sk) == SEED_BYTES:
            return self.keygen(alg, sk)[0]
        return self._output(protocol.check_key(algorithms.lookup(alg), sk))

    def sign(
        self,
        alg: str | Algorithm,
        sk: bytes,
        msg: Message,
        context: bytes = b"",
        rnd: bytes | None = None,
        prehash: str | None = None,
    ) -> bytes:
        """Sign bytes or a binary file with an expanded private key or its seed.

        `rnd` is fresh if None; 32 zero bytes make the signature deterministic.
        `prehash` names a hash function, for HashML-DSA.
        """
        return self._sign(alg, sk, rnd, protocol.external_message(msg, context, prehash))

    def sign_mu(
        self, alg: str | Algorithm, sk: bytes, mu: bytes, rnd: bytes | None = None
    ) -> bytes:
        """Sign a 64-byte message representative that was computed elsewhere."""
        return self._sign(alg, sk, rnd, protocol.external_mu(mu))

    def sign_internal(
        self, alg: str | Algorithm, sk: bytes, msg: Message, rnd: bytes | None = None
    ) -> bytes:
        """ML-DSA.Sign_internal: sign M' as it is, with no prefix or context."""
        return self._sign(alg, sk, rnd, protocol.internal_message(msg))

    def verify(
        self,
        alg: str | Algorithm,
        pk: bytes,
        msg: Message,
        sig: bytes,
        context: bytes = b"",
        prehash: str | None = None,
    ) -> bool:
        """Return whether the signature is valid; False for any malformed signature or key."""
        return self._verify(alg, pk, sig, protocol.external_message(msg, context, prehash))

    def verify_mu(self, alg: str | Algorithm, pk: bytes, mu: bytes, sig: bytes) -> bool:
        """Verify a signature on a 64-byte message representative."""
        return self._verify(alg, pk, sig, protocol.external_mu(mu))

    def verify_internal(self, alg: str | Algorithm, pk: bytes, msg: Message, sig: bytes) -> bool:
        """ML-DSA.Verify_internal: verify a signature on M' as it is."""
        return self._verify(alg, pk, sig, protocol.internal_message(msg))

    def _sign(
        self, alg: str | Algorithm, sk: bytes, rnd: bytes | None, message: MessageSegment
    ) -> bytes:
        if rnd is None:
            rnd = secrets.token_bytes(RND_BYTES)
        return self._output(protocol.sign(algorithms.lookup(alg), sk, rnd, message))

    def _verify(self, alg: str | Algorithm, pk: bytes, sig: bytes, message: MessageSegment) -> bool:
        request = protocol.verify(algorithms.lookup(alg), pk, sig, message)
        if request is None:
            self._forget_counters()
            return False
        status = self._execute(request).status
        if status not in (Status.OK, Status.INVALID):
            raise EngineError(status)
        return status == Status.OK

    def _output(self, request: Request) -> bytes:
        reply = self._execute(request)
        if reply.status == Status.BAD_KEY:
            if request.command.op == Op.CHECK_KEY:
                raise BadKeyError("the private key is inconsistent: its parts do not match")
            raise BadKeyError("the private key is malformed: s1 or s2 is out of range")
        if reply.status != Status.OK:
            raise EngineError(reply.status)
        return reply.output

    def _execute(self, request: Request) -> Reply:
        with self._lock:
            self._forget_counters()
            reply = self._transport.execute(*request)
            self._wipe_cycles = self._transport.wait_ready()
            # Keep the counters but not the output, which may be a private key.
            self._last = Reply(reply.status, b"", reply.cycles, reply.attempts, reply.busy)
            return reply

    def _forget_counters(self) -> None:
        self._last = Reply()
        self._wipe_cycles = 0
