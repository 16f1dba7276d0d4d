"""The SoC as a device, simulated or on a serial port. It can also keep a private key."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace

from signet.backends.soc.link import Line, Traffic
from signet.backends.soc.transport import KeyCommand, Kind, SerialTransport
from signet.backends.transport import Packet
from signet.device import protocol
from signet.device.loaded import Signer
from signet.device.operations import Operations
from signet.device.protocol import MessageSegment, Request
from signet.flow.soc import design
from signet.spec import algorithms
from signet.spec.algorithms import SEED_BYTES, Algorithm, MlDsa, QTesla
from signet.spec.arguments import as_bytes
from signet.spec.errors import EngineError, NoKeyError
from signet.spec.ports import Op, Status


class SocOperations(Operations):
    """Its `preset` is the build that the engine's own registers describe."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self._serial = SerialTransport(line)
        with ExitStack() as on_failure:
            on_failure.callback(line.close)
            identity = self._serial.hello()
            on_failure.pop_all()
        super().__init__(self._serial, design.named(identity.parameters))
        kept = [alg for alg in algorithms.ML_DSA_FAMILY if alg.code == identity.kept_alg]
        self._kept_key = KeptKey(self, kept[0], 0) if kept else None

    @property
    def place(self) -> str:
        return f"through the UART of {self.line.name}, at {self.line.baud:,} baud"

    @property
    def traffic(self) -> Traffic:
        return self._serial.link.traffic

    @property
    def kept_key(self) -> "KeptKey | None":
        """The key that stays on the device, which an earlier host may have left."""
        return self._kept_key

    def keep_key(
        self, alg: str | Algorithm, sk: bytes | None = None, *, pairwise_test: bool = False
    ) -> tuple[bytes, "KeptKey"]:
        """Keep an expanded private key, a seed's or a fresh one, and return its public key.

        It stays in the SoC's RAM until `forget_key`, `zeroize` or a reset, and cannot be read.
        """
        alg = algorithms.with_kept_keys(alg)
        sk = secrets.token_bytes(SEED_BYTES) if sk is None else as_bytes("sk", sk)
        make = protocol.keygen if len(sk) == SEED_BYTES else protocol.check_key
        if pairwise_test:
            self._require_pairwise_test(alg)
        with self._turn(), ExitStack() as on_failure:
            pk = self._output(_as_kind(make(alg, sk), Kind.KEEP))
            self._kept_key = key = KeptKey(self, alg, self.cycles)
            if pairwise_test:
                on_failure.callback(self.forget_key)
                self._test_pair(key.sign, pk)
                on_failure.pop_all()
            return pk, key

    def forget_key(self) -> None:
        with self._command():
            self._kept_key = None
            self._serial.forget()

    def zeroize(self) -> None:
        """Wipe the engine, with any loaded key, and forget the kept key."""
        with self._turn():
            self.forget_key()
            super().zeroize()

    def _sign_and_verify(
        self, alg: MlDsa | QTesla, signing: Request, pk: bytes, message: MessageSegment
    ) -> bytes | None:
        """The firmware holds the signature back, and sends it only if the engine finds it valid."""
        kept = isinstance(signing.command, KeyCommand)
        self._output(_as_kind(signing, Kind.HOLD_KEPT if kept else Kind.HOLD))
        with self._uncounted():
            request = _as_kind(protocol.verify_held(alg, pk, message), Kind.RELEASE)
            reply = self._execute(request, None)
        return reply.output if reply.status == Status.OK else None

    @contextmanager
    def _using(self, key: "KeptKey") -> Iterator[None]:
        gone = NoKeyError(
            f"the device no longer keeps this {key.algorithm} key: it was forgotten, or the "
            "device was reset"
        )
        with self._turn():
            # The firmware cannot tell one key from the next of the same algorithm.
            if not key.loaded:
                raise gone
            try:
                yield
            except EngineError as error:
                if error.status != Status.NO_KEY:
                    raise
                self._kept_key = None
                raise gone from None


class KeptKey(Signer):
    """A handle on the private key that a SoC keeps. It holds no copy of the key."""

    _device: SocOperations

    @property
    def loaded(self) -> bool:
        return self._device.kept_key is self

    def unload(self) -> None:
        with self._device._turn():
            if self.loaded:
                self._device.forget_key()

    def public_key(self) -> bytes:
        command = KeyCommand(Op.CHECK_KEY, self.algorithm.code)
        with self._device._using(self):
            return self._device._output(Request(command, Packet(b"", [])))

    def _sign(self, rnd: bytes | None, message: MessageSegment, verify: bool | bytes) -> bytes:
        def request(segment: MessageSegment) -> Request:
            # Its packet is that of a loaded key: the firmware puts the key before it.
            command, packet = protocol.sign_loaded(self.algorithm, rnd, segment)
            return _as_kind(Request(replace(command, op=Op.SIGN), packet), Kind.START_KEPT)

        with self._device._using(self):
            return self._device._signature(
                self.algorithm, request, message, verify, self.public_key
            )


def _as_kind(request: Request, kind: Kind) -> Request:
    return Request(KeyCommand(**asdict(request.command) | {"kind": kind}), request.packet)
