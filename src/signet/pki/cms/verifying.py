"""Verifies a SignedData: each signer's chain, and each signature on the content."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from asn1crypto import cms

from signet.device import Device, prehash, protocol
from signet.device.protocol import Message
from signet.pki import identifiers
from signet.pki.certificates import Certificate
from signet.pki.chain import Chain, Report, SignedMessage, signatures
from signet.pki.cms.reading import MAX_ATTRIBUTE_BYTES, SignedData, Signer
from signet.pki.revocation import RevocationList
from signet.spec.algorithms import Algorithm, MlDsa
from signet.spec.errors import InputError, UnsupportedAlgorithmError

_DATA = cms.ContentType("data").dotted


class Verification:
    """Every signer must hold. A signer's certificate may be inside, untrusted or a root."""

    def __init__(
        self,
        signed: SignedData,
        roots: Sequence[Certificate],
        untrusted: Sequence[Certificate] = (),
        lists: Sequence[RevocationList] = (),
    ) -> None:
        self._signed, others = signed, [*untrusted, *signed.certificates]
        self._chains = []
        for signer in signed.signers:
            own = next(filter(signer.has, [*others, *roots]), None)
            if own is None:
                raise InputError(
                    f"the signer's certificate, {signer}, is missing: give --untrusted"
                )
            self._chains.append(Chain(roots, [own], untrusted=others, lists=lists))

    @property
    def algorithms(self) -> set[Algorithm]:
        return {alg for each in self._chains for alg in (*each.algorithms, each.key().algorithm)}

    def verify(self, device: Device, message: Message | None = None, **options: Any) -> Report:
        """`message` is the content, which must equal an attached one. Options are `Chain`'s."""
        attached = self._signed.content
        if message is None and attached is None:
            raise InputError("the signature is detached: give its message with --in")
        segment = protocol.internal_message(attached or b"" if message is None else message)
        with protocol.repeatable(segment) as content:
            pairs = zip(self._signed.signers, self._chains, strict=True)
            reports = [self._signer(device, *pair, content.pieces, options) for pair in pairs]
        links = list(
            dict.fromkeys(replace(k, faults=tuple(k.faults)) for r in reports for k in r.links)
        )
        notes = [note for report in reports for note in report.notes]
        notes += [
            "the revocation lists inside the signature were not used"
        ] * self._signed.has_lists
        warnings = [warning for report in reports for warning in report.warnings]
        return Report(
            device.preset.name, links, [], *(list(dict.fromkeys(n)) for n in (notes, warnings))
        )

    def _signer(
        self,
        device: Device,
        signer: Signer,
        way: Chain,
        content: Iterable[bytes],
        options: dict[str, Any],
    ) -> Report:
        faults = list(self._faults(signer, way, content))
        covered = signer.attributes.signed_bytes if signer.attributes else _Joined(content)
        report = way.verify(device, SignedMessage(covered, signer.signature), **options)
        *above, last = report.links
        if not last.is_message:  # The chain has failed.
            return report
        return replace(report, links=[*above, replace(last, faults=[*faults, *last.faults])])

    def _faults(self, signer: Signer, way: Chain, content: Iterable[bytes]) -> Iterator[str]:
        scheme, key = signatures.scheme_in(signer.algorithm), way.key()
        if scheme != key.scheme or scheme.prehash:
            yield f"its signature is {scheme}, but its signer's key is {key.scheme}"
        if self._signed.content is not None and not _equals(content, self._signed.content):
            yield "it differs from the content inside the signature"
        if (attributes := signer.attributes) is None:
            if self._signed.content_type != _DATA:
                yield "its type is not data, and no signed attribute says so"
            if _is_attributes(_Joined(content).read(MAX_ATTRIBUTE_BYTES)):
                yield "it is the signed attributes of another signature, passed off as a message"
            return
        if attributes.content_type != self._signed.content_type:
            yield "its type is not the one that was signed"
        if attributes.protected not in (None, (signer.digest_algorithm, _dotted(signer.algorithm))):
            yield "its algorithms are not those that were signed"
        function = next((f for f in prehash.PREHASHES if f.dotted == signer.digest_algorithm), None)
        if function is None:
            raise UnsupportedAlgorithmError(
                f"the digest's algorithm is {signer.digest_algorithm}, not SHA-2, SHA-3 or SHAKE"
            )
        if isinstance(key.algorithm, MlDsa):
            function.warn_if_weak(key.algorithm)
        if function.of(content) != attributes.digest:
            yield "its digest is not the one that was signed"


class _Joined:
    """Pieces, as a file."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = chain.from_iterable([pieces])

    def read(self, size: int, /) -> bytes:
        """A piece, whatever its size."""
        return next(self._pieces, b"")


def _equals(pieces: Iterable[bytes], whole: bytes) -> bool:
    rest = io.BytesIO(whole)
    return all(piece == rest.read(len(piece)) for piece in pieces) and not rest.read(1)


def _is_attributes(start: bytes) -> bool:
    with suppress(ValueError, TypeError):
        names = {each["type"].native for each in cms.CMSAttributes.load(start)}
        return {"content_type", "message_digest"} <= names
    return False


def _dotted(algorithm: bytes) -> str:
    return str(identifiers.AlgorithmIdentifier.load(algorithm)["algorithm"].dotted)
