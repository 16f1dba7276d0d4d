"""Tries each way from a chain's end to a root, until one holds."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple

from signet.device import Device
from signet.device.protocol import Message
from signet.pki.certificates import MAX_CHAIN, Certificate, require_at_most
from signet.pki.chain import paths, rules, signatures
from signet.pki.chain.report import Link, Report
from signet.pki.chain.spares import Spares
from signet.pki.identifiers import Scheme
from signet.pki.keys import PublicKey
from signet.spec.algorithms import Algorithm
from signet.spec.arguments import as_type
from signet.spec.errors import InputError, UnsupportedAlgorithmError

MAX_PATHS = 32


class SignedMessage(NamedTuple):
    message: Message
    signature: bytes
    context: bytes = b""
    prehash: str | None = None


class _Attempt(NamedTuple):
    links: list[Link]
    # Whether it reaches no root, its bad signatures, then all its faults: less is nearer to valid.
    distance: tuple[bool, int, int]
    unsupported: str | None


class Chain:
    """The certificates of one chain, in any order, and the roots that are trusted."""

    def __init__(self, roots: Iterable[Certificate], certificates: Iterable[Certificate]) -> None:
        roots, given = _listed("roots", roots), _listed("certificates", certificates)
        self._notes = list(dict.fromkeys(note for each in given + roots for note in each.notes))
        # A copy without trust settings must not lift those of another copy.
        limits = {each: each.restriction for each in given + roots if each.restriction}
        self._roots, self._given = (
            [replace(each, restriction=limits.get(each)) for each in dict.fromkeys(listed)]
            for listed in (roots, given)
        )
        if not self._roots or not self._given:
            raise InputError("a chain needs a trusted root and a certificate")
        require_at_most(MAX_CHAIN, len(self._given))
        #: The certificate that the chain is for.
        self.end = paths.end_of(self._given, self._roots)
        self._paths = self._paths_from(self.end)

    @property
    def algorithms(self) -> set[Algorithm]:
        """What a device needs for the certificates' signatures."""
        signed = [certificate for path in self._paths for certificate, _ in self._pairs(path)]
        if any(set(self._given) - {*path.certificates, path.root} for path in self._paths):
            # Spare certificates may be tried too, as subjects and as issuers.
            names = {each.subject for each in self._given}
            signed += [each for each in self._roots if each.issuer in names]
            names |= {each.subject for each in self._roots}
            signed += [each for each in self._given if each.issuer in names]
        found = set()
        for certificate in signed:
            with suppress(InputError):
                found.add(signatures.scheme_of(certificate).algorithm)
        return found

    def key(self) -> PublicKey:
        """Return the key at the chain's end, which only `verify` can vouch for."""
        try:
            return PublicKey.from_info(self.end.key_info)
        except InputError as error:
            raise type(error)(f"{self.end}: {error}") from error

    def verify(
        self,
        device: Device,
        message: SignedMessage | None = None,
        *,
        at: datetime | None = None,
        ignore_dates: bool = False,
        twice: bool = False,
    ) -> Report:
        """Check the chain as of `at`, or now, and if it holds, a message under its end.

        A signature of another algorithm is neither valid nor invalid: UnsupportedAlgorithmError.
        `twice` is that of `Device.verify`.
        """
        as_type("message", message, SignedMessage | None, "a SignedMessage")
        as_type("at", at, datetime | None, "a datetime")
        if at is not None and at.utcoffset() is None:
            raise InputError("the time of a check needs its time zone")
        check = cache(partial(signatures.check, device, twice=twice))
        at = None if ignore_dates else at or datetime.now(UTC)
        links = self._best_links(check, at)
        if _sound(links):
            way = [link.certificate for link in links if link.certificate is not None]
            holds = partial(self._holds, check, at)
            links += Spares(self._given, self._roots, way, check, holds).failures()
        if _sound(links) and message is not None:
            links.append(self._message_link(device, message, twice))
        listed = [link.certificate for link in links]
        unused = [each for each in self._given if each not in listed]
        return Report(device.preset.name, links, unused, self._notes)

    def _paths_from(self, certificate: Certificate) -> list[paths.Path]:
        return list(islice(paths.find((certificate,), self._given, self._roots), MAX_PATHS + 1))

    def _holds(self, check: signatures.Check, at: datetime | None, spare: Certificate) -> bool:
        return any(_sound(self._attempt(path, check, at).links) for path in self._paths_from(spare))

    def _best_links(self, check: signatures.Check, at: datetime | None) -> list[Link]:
        attempts = []
        for path in self._paths[:MAX_PATHS]:
            attempts.append(self._attempt(path, check, at))
            if _sound(attempts[-1].links):
                return attempts[-1].links
        if len(self._paths) > MAX_PATHS:
            raise InputError(
                f"so many certificates share a name that there are over {MAX_PATHS} ways "
                "through them, which is the limit"
            )
        best = min(attempts, key=lambda attempt: attempt.distance)
        if best.unsupported is not None:
            raise UnsupportedAlgorithmError(best.unsupported)
        return best.links

    def _pairs(self, path: paths.Path) -> list[tuple[Certificate, Certificate]]:
        """Each certificate whose signature counts, with its issuer, from the end up."""
        root = path.root
        if root is None:
            return list(pairwise(path.certificates))
        pairs = list(pairwise([*path.certificates, root]))
        # A root is trusted for its place in the file. Given in the chain too, it is checked too.
        if root in self._given and root != path.certificates[0] and root.self_signed:
            pairs.append((root, root))
        return pairs

    def _attempt(self, path: paths.Path, check: signatures.Check, at: datetime | None) -> _Attempt:
        links, bad_signatures, unsupported = [], 0, None
        for depth, (certificate, issuer) in enumerate(self._pairs(path), 1):
            outcome = check(certificate, issuer)
            faults = [] if outcome.fault is None else [outcome.fault]
            if outcome.unsupported:
                unsupported = f"{certificate}: {outcome.fault}"
            else:
                bad_signatures += len(faults)
            faults += rules.of_certificate(certificate, at)
            if issuer != certificate:
                below = path.certificates[:depth]
                faults += rules.of_issuer(issuer, below, trusted=issuer == path.root)
            links.append(Link(certificate, issuer, faults, outcome.scheme, outcome.cycles))

        if path.root is None:
            top = path.certificates[-1]
            links.append(Link(top, faults=[_no_issuer(top), *rules.of_certificate(top, at)]))
        elif links[-1].certificate != path.root:
            links.append(Link(path.root, faults=list(rules.of_certificate(path.root, at))))
        distance = (path.root is None, bad_signatures, sum(len(link.faults) for link in links))
        return _Attempt(links[::-1], distance, None if bad_signatures else unsupported)

    def _message_link(self, device: Device, signed: SignedMessage, twice: bool) -> Link:
        key = self.key()
        prehash = key.choose_prehash(signed.prehash)
        valid = device.verify(
            key.algorithm,
            key.raw,
            signed.message,
            signed.signature,
            signed.context,
            prehash,
            twice=twice,
        )
        faults = [*([] if valid else [signatures.NOT_VALID]), *rules.of_signer(self.end)]
        return Link(None, self.end, faults, Scheme(key.algorithm, prehash), device.cycles)


def _listed(name: str, certificates: Iterable[Certificate]) -> list[Certificate]:
    as_type(name, certificates, Iterable, "a list of certificates")
    return [as_type(f"each of {name}", each, Certificate, "a Certificate") for each in certificates]


def _sound(links: list[Link]) -> bool:
    return not any(link.faults for link in links)


def _no_issuer(certificate: Certificate) -> str:
    if certificate.self_issued:
        return "it is its own issuer, and is not a trusted root"
    return f"its issuer, {certificate.issuer}, is neither a trusted root nor in the chain"
