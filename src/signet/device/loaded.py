"""Handles on a key that stays in the engine, so that it is sent and expanded only once."""

from typing import Protocol, Self

from signet.device import protocol
from signet.device.protocol import Message, MessageSegment, Request
from signet.spec.algorithms import MlDsa
from signet.spec.arguments import as_bytes
from signet.spec.errors import InputError


class _Holder(Protocol):
    """What a key needs of its device."""

    @property
    def loaded_key(self) -> "LoadedKey | None": ...
    def _unload(self, key: "LoadedKey") -> None: ...
    def _output(self, request: Request, key: "LoadedKey") -> bytes: ...
    def _verdict(self, request: Request | None, key: "LoadedKey") -> bool: ...


class LoadedKey:
    """Works until its key leaves the engine, and raises NoKeyError from then on.

    It holds no copy of the key.
    """

    def __init__(self, device: _Holder, algorithm: MlDsa, load_cycles: int) -> None:
        self.algorithm = algorithm
        self.load_cycles = load_cycles
        self._device = device

    @property
    def loaded(self) -> bool:
        return self._device.loaded_key is self

    def unload(self) -> None:
        """Wipe this key from the engine. If it has left already, another is not disturbed."""
        self._device._unload(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.unload()


class Signer(LoadedKey):
    """A loaded private key. Its methods are `Device`'s, without the algorithm and the key."""

    def sign(
        self,
        msg: Message,
        context: bytes = b"",
        rnd: bytes | None = None,
        prehash: str | None = None,
        *,
        verify: bool | bytes = False,
    ) -> bytes:
        return self._sign(rnd, protocol.external_message(msg, context, prehash), verify)

    def sign_mu(
        self, mu: bytes, rnd: bytes | None = None, *, verify: bool | bytes = False
    ) -> bytes:
        return self._sign(rnd, protocol.external_mu(mu), verify)

    def sign_internal(
        self, msg: Message, rnd: bytes | None = None, *, verify: bool | bytes = False
    ) -> bytes:
        return self._sign(rnd, protocol.internal_message(msg), verify)

    def _sign(self, rnd: bytes | None, message: MessageSegment, verify: bool | bytes) -> bytes:
        if verify is not False:
            raise InputError("verifying after signing would unload this key: use Device.sign")
        return self._device._output(protocol.sign_loaded(self.algorithm, rnd, message), self)


class Verifier(LoadedKey):
    """A loaded public key. Its methods are `Device`'s, without the algorithm and the key."""

    def verify(
        self, msg: Message, sig: bytes, context: bytes = b"", prehash: str | None = None
    ) -> bool:
        return self._verify(sig, protocol.external_message(msg, context, prehash))

    def verify_mu(self, mu: bytes, sig: bytes) -> bool:
        return self._verify(sig, protocol.external_mu(mu))

    def verify_internal(self, msg: Message, sig: bytes) -> bool:
        return self._verify(sig, protocol.internal_message(msg))

    def _verify(self, sig: bytes, message: MessageSegment) -> bool:
        request = protocol.verify_loaded(self.algorithm, as_bytes("sig", sig), message)
        return self._device._verdict(request, self)
