"""The engine's operations, which take and give the standards' byte strings."""

import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Self

from signet.backends.transport import Reply, Transport
from signet.device import capabilities, protocol
from signet.device.loaded import LoadedKey, Signer, Verifier
from signet.device.protocol import Message, MessageSegment, Request
from signet.spec import algorithms
from signet.spec.algorithms import SEED_BYTES, Algorithm, MlDsa, QTesla
from signet.spec.arguments import as_bytes
from signet.spec.errors import (
    BadKeyError,
    BusyError,
    CheckError,
    EngineError,
    FaultError,
    NoKeyError,
    SignetError,
)
from signet.spec.ports import Command, Op, Status
from signet.spec.presets import Preset

_PAIRWISE_MESSAGE = b"Signet pairwise test"


class Operations:
    """All of a `Device` but the ways to open one."""

    def __init__(self, transport: Transport, preset: Preset) -> None:
        self.preset = preset
        self._transport = transport
        self._lock = threading.RLock()
        self._in_command = False
        self._loaded_key: LoadedKey | None = None
        self._last = Reply()
        self._wipe_cycles = 0

    def close(self) -> None:
        """Wipe any loaded key, and release the engine."""
        with self._turn(), closing(self._transport):
            if self._loaded_key is not None:
                self._wipe_engine()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def place(self) -> str:
        """Where the engine runs, in words."""
        return "its SystemVerilog simulated cycle by cycle"

    @property
    def cycles(self) -> int:
        """Cycles of the last operation, from the hardware's counter."""
        return self._last.cycles

    @property
    def attempts(self) -> int:
        """Passes through the signing loop in the last operation, or 0.

        After qTESLA's key generation, the secret polynomials that it drew.
        """
        return self._last.attempts

    @property
    def busy(self) -> Mapping[str, int]:
        """Cycles of the last operation in which each unit was at work."""
        return self._last.busy

    @property
    def wipe_cycles(self) -> int:
        """Cycles of the wipe that followed the last operation, or 0."""
        return self._wipe_cycles

    @property
    def loaded_key(self) -> LoadedKey | None:
        """The signer or verifier whose key is in the engine."""
        return self._loaded_key

    def keygen(
        self, alg: str | Algorithm, seed: bytes | None = None, *, pairwise_test: bool = False
    ) -> tuple[bytes, bytes]:
        """Return the public key and the expanded private key of a 32-byte seed, or a fresh one.

        On a masked build, a seed in shares gives the private key in shares.
        With `pairwise_test` they must pass that test first.
        """
        alg = algorithms.with_private_keys(alg)
        if seed is None:
            seed = secrets.token_bytes(SEED_BYTES)
        if pairwise_test:
            self._require_pairwise_test(alg)
        with self._turn():
            request = protocol.keygen(alg, seed)
            in_shares = request.command.alg != alg.code
            pk, sk = protocol.key_pair(alg, self._output(request), in_shares=in_shares)
            if pairwise_test:
                self.pairwise_test(alg, sk, pk)
        return pk, sk

    def pairwise_test(self, alg: str | Algorithm, sk: bytes, pk: bytes) -> None:
        """Sign and verify once with a pair, as FIPS 140-3 asks of a new one, or CheckError."""
        with self._turn():
            self._test_pair(partial(self.sign, alg, sk), as_bytes("pk", pk))

    def public_key(self, alg: str | Algorithm, sk: bytes) -> bytes:
        """Return the public key of a private key or seed; BadKeyError if it is inconsistent."""
        sk = as_bytes("sk", sk)
        if protocol.is_seed(algorithms.lookup(alg), sk):
            return self.keygen(alg, sk)[0]
        return self._output(protocol.check_key(algorithms.with_key_check(alg), sk))

    def sign(
        self,
        alg: str | Algorithm,
        sk: bytes,
        msg: Message,
        context: bytes = b"",
        rnd: bytes | None = None,
        prehash: str | None = None,
        *,
        verify: bool | bytes = False,
    ) -> bytes:
        """Sign bytes, a binary file or a `Digest` with an expanded private key or its seed.

        `rnd` is fresh if None; 32 zero bytes make the signature deterministic.
        `prehash` names a hash function, for HashML-DSA.
        Dilithium is always deterministic, and takes no context or pre-hash.
        qTESLA takes neither of them, nor a seed as its key.
        With `verify` the engine verifies the signature first, or CheckError. It is the public key,
        or True to derive that.
        """
        return self._sign(alg, sk, rnd, protocol.external_message(msg, context, prehash), verify)

    def sign_mu(
        self,
        alg: str | Algorithm,
        sk: bytes,
        mu: bytes,
        rnd: bytes | None = None,
        *,
        verify: bool | bytes = False,
    ) -> bytes:
        """Sign a 64-byte message representative that was computed elsewhere."""
        return self._sign(alg, sk, rnd, protocol.external_mu(mu), verify)

    def sign_internal(
        self,
        alg: str | Algorithm,
        sk: bytes,
        msg: Message,
        rnd: bytes | None = None,
        *,
        verify: bool | bytes = False,
    ) -> bytes:
        """ML-DSA.Sign_internal: sign M' as it is, with no prefix or context."""
        return self._sign(alg, sk, rnd, protocol.internal_message(msg), verify)

    def verify(
        self,
        alg: str | Algorithm,
        pk: bytes,
        msg: Message,
        sig: bytes,
        context: bytes = b"",
        prehash: str | None = None,
        format: str | None = None,
        *,
        twice: bool = False,
    ) -> bool:
        """Return whether the signature is valid; False for any malformed signature or key.

        Only ML-DSA takes a context or pre-hash. A Falcon signature may have any of its formats,
        unless `format` names one: `compressed`, `padded` or `ct`.
        With `twice` a valid signature is verified again after a zeroize, or CheckError.
        """
        message = protocol.external_message(msg, context, prehash)
        return self._verify(alg, pk, sig, message, twice, format)

    def verify_mu(
        self, alg: str | Algorithm, pk: bytes, mu: bytes, sig: bytes, *, twice: bool = False
    ) -> bool:
        """Verify a signature on a 64-byte message representative."""
        return self._verify(alg, pk, sig, protocol.external_mu(mu), twice)

    def verify_internal(
        self, alg: str | Algorithm, pk: bytes, msg: Message, sig: bytes, *, twice: bool = False
    ) -> bool:
        """ML-DSA.Verify_internal: verify a signature on M' as it is."""
        return self._verify(alg, pk, sig, protocol.internal_message(msg), twice)

    def hash(self, function: str, msg: Message) -> bytes:
        """Return the SHA3-256, SHA3-384 or SHA3-512 of bytes or a binary file. It needs Hashes."""
        return self._output(protocol.hash(function, msg))

    def load_private_key(self, alg: str | Algorithm, sk: bytes) -> Signer:
        """Keep an expanded private key, or a seed's, in an engine that has KeyCache.

        It stays until the device does anything else.
        """
        alg = algorithms.with_loaded_keys(algorithms.with_private_keys(alg))
        sk = as_bytes("sk", sk)
        with self._turn():
            expansion = 0
            if len(sk) == SEED_BYTES:
                sk, expansion = self._expand_for_loading(alg, sk), self.cycles
            self._output(protocol.load_private_key(alg, sk))
            self._loaded_key = signer = Signer(self, alg, expansion + self.cycles)
        return signer

    def load_public_key(self, alg: str | Algorithm, pk: bytes) -> Verifier:
        """Keep a public key in an engine that has KeyCache, until the device does anything else."""
        alg = algorithms.with_loaded_keys(alg)
        with self._turn():
            self._output(protocol.load_public_key(alg, as_bytes("pk", pk)))
            self._loaded_key = verifier = Verifier(self, alg, self.cycles)
        return verifier

    def zeroize(self) -> None:
        """Wipe the engine, with any loaded key."""
        self._wipe_engine()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Have the device to this thread, for one command or for several in a row.

        A command calls its message's `read`. If that could use the device, the command would be
        replaced by another, and would return the other's result.
        """
        with self._lock:
            if self._in_command:
                raise BusyError(
                    "the device is in the middle of a command, so the code that this command "
                    "calls cannot use it: open a second device"
                )
            yield

    @contextmanager
    def _command(self) -> Iterator[None]:
        with self._turn():
            try:
                self._in_command = True
                yield
            finally:
                self._in_command = False

    def _wipe_engine(self) -> None:
        with self._command():
            self._loaded_key = None
            self._transport.zeroize()
            self._transport.wait_ready()

    def _expand_for_loading(self, alg: MlDsa, seed: bytes) -> bytes:
        try:
            return self.keygen(alg, seed)[1]
        except EngineError as error:
            if error.status != Status.BAD_COMMAND:
                raise
            cause = capabilities.lack(self.preset, Op.LOAD_PRIVATE_KEY, alg)
            cause = cause or f"{self.preset.name} loads only expanded keys, not seeds (KeyGen=0)"
            raise EngineError(error.status, cause) from None

    def _unload(self, key: LoadedKey) -> None:
        with self._turn():
            if key.loaded:
                self._wipe_engine()

    def _sign(
        self,
        alg: str | Algorithm,
        sk: bytes,
        rnd: bytes | None,
        message: MessageSegment,
        verify: bool | bytes,
    ) -> bytes:
        alg, sk = algorithms.with_private_keys(alg), as_bytes("sk", sk)
        request = partial(protocol.sign, alg, sk, rnd)
        return self._signature(alg, request, message, verify, partial(self.public_key, alg, sk))

    def _signature(
        self,
        alg: MlDsa | QTesla,
        request: Callable[[MessageSegment], Request],
        message: MessageSegment,
        verify: bool | bytes,
        derive_public_key: Callable[[], bytes],
    ) -> bytes:
        if verify is False:
            return self._output(request(message))
        capabilities.require(self.preset, alg, "verifying after signing", Op.VERIFY)
        with self._turn(), protocol.repeatable(message) as message:
            signing = request(message)
            pk = derive_public_key() if verify is True else as_bytes("verify", verify)
            protocol.require_public_key(alg, pk)
            if (sig := self._sign_and_verify(alg, signing, pk, message)) is None:
                raise CheckError(
                    "the new signature does not verify, so it was withheld: a fault, or a public "
                    "key that is not this private key's"
                )
            return sig

    def _sign_and_verify(
        self, alg: MlDsa | QTesla, signing: Request, pk: bytes, message: MessageSegment
    ) -> bytes | None:
        sig = self._output(signing)
        with self._uncounted():
            return sig if self._verdict(protocol.verify(alg, pk, sig, message)) else None

    def _require_pairwise_test(self, alg: Algorithm) -> None:
        capabilities.require(self.preset, alg, "a pairwise test", Op.SIGN, Op.VERIFY)

    def _test_pair(self, sign: Callable[..., bytes], pk: bytes) -> None:
        try:
            with self._uncounted():
                sign(_PAIRWISE_MESSAGE, verify=pk)
        except (BadKeyError, CheckError):
            raise CheckError("the key pair failed its pairwise test") from None

    @contextmanager
    def _uncounted(self) -> Iterator[None]:
        """After a check, the counters are those of the operation that it checked."""
        counters = self._last, self._wipe_cycles
        yield
        self._last, self._wipe_cycles = counters

    def _verify(
        self,
        alg: str | Algorithm,
        pk: bytes,
        sig: bytes,
        message: MessageSegment,
        twice: bool,
        format: str | None = None,
    ) -> bool:
        pk, sig = as_bytes("pk", pk), as_bytes("sig", sig)
        request = partial(protocol.verify, algorithms.lookup(alg), pk, sig, format=format)
        if not twice:
            return self._verdict(request(message))
        with self._turn(), protocol.repeatable(message) as message:
            if not self._verdict(request(message)):
                return False
            self._wipe_engine()
            if not self._verdict(request(message)):
                raise CheckError(
                    "the signature was valid once and then not: a fault, so there is no verdict"
                )
            return True

    def _verdict(self, request: Request | None, key: LoadedKey | None = None) -> bool:
        if request is None:
            with self._turn():
                _require_loaded(key)
                self._forget_counters()
            return False
        return self._execute(request, key).status == Status.OK

    def _output(self, request: Request, key: LoadedKey | None = None) -> bytes:
        reply = self._execute(request, key)
        if reply.status != Status.OK:
            raise EngineError(reply.status)
        return reply.output

    def _execute(self, request: Request, key: LoadedKey | None) -> Reply:
        """Run a command with the loaded `key`, or in its place. It ends as Ok or Invalid."""
        with self._command():
            # The engine cannot tell one key from the next of the same kind, so the host must.
            _require_loaded(key)
            self._loaded_key = key
            self._forget_counters()
            reply = self._transport.execute(*request)
            self._wipe_cycles = self._transport.wait_ready()
            # Keep the counters but not the output, which may be a private key.
            self._last = replace(reply, output=b"")
            if reply.status == Status.NO_KEY:  # The engine was reset.
                self._loaded_key = None
                _require_loaded(key)
        if reply.status not in (Status.OK, Status.INVALID):
            raise self._error(request.command, reply.status)
        return reply

    def _error(self, command: Command, status: Status) -> SignetError:
        if status == Status.FAULT:
            return FaultError()
        if status == Status.BAD_COMMAND:
            return EngineError(status, capabilities.explain_refusal(self.preset, command))
        if status == Status.ATTEMPT_LIMIT and command.op == Op.KEYGEN:
            return EngineError(status, "too many of the secret polynomials drawn were rejected")
        if status != Status.BAD_KEY:
            return EngineError(status)
        if command.op == Op.CHECK_KEY:
            return BadKeyError("the private key is inconsistent: its parts do not match")
        return BadKeyError("the private key is malformed: s1 or s2 is out of range")

    def _forget_counters(self) -> None:
        self._last = Reply()
        self._wipe_cycles = 0


def _require_loaded(key: LoadedKey | None) -> None:
    if key is not None and not key.loaded:
        raise NoKeyError(
            f"this {key.algorithm} key is no longer loaded: the device has since been zeroized, "
            "closed or used for something else"
        )
