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
from signet.pki import purposes
from signet.pki.certificates import MAX_CHAIN, Certificate, require_at_most
from signet.pki.chain import paths, rules, signatures
from signet.pki.chain.report import Link, Report
from signet.pki.chain.spares import Spares
from signet.pki.identifiers import Scheme
from signet.pki.keys import PublicKey
from signet.pki.revocation import RevocationList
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


class _Terms(NamedTuple):
    """What one verification judges by."""

    check: signatures.Check
    verify: signatures.Verify
    at: datetime | None
    purpose: str | None
    allowed: frozenset[str]  # critical extensions

    def faults(self, certificate: Certificate) -> list[str]:
        own = rules.of_certificate(certificate, self.at, self.allowed)
        return [*own, *rules.of_purpose(certificate, self.purpose)]


class Chain:
    """The certificates of one chain, in any order, and the roots that are trusted.

    The `untrusted` ones are used only where they are needed. With any `lists`, every certificate
    below the root needs a current one.
    """

    def __init__(
        self,
        roots: Iterable[Certificate],
        certificates: Iterable[Certificate],
        *,
        untrusted: Iterable[Certificate] = (),
        lists: Iterable[RevocationList] = (),
    ) -> None:
        roots, given = _listed("roots", roots), _listed("certificates", certificates)
        untrusted = [each for each in _listed("untrusted", untrusted) if each not in given]
        self._lists = [
            as_type("each of lists", n, RevocationList, "a RevocationList") for n in lists
        ]
        every = given + roots + untrusted
        self._notes = list(dict.fromkeys(note for each in every for note in each.notes))
        # A copy without trust settings must not lift those of another copy.
        limits = {each: each.restriction for each in every if each.restriction}
        self._roots, self._given, self._untrusted = (
            [replace(each, restriction=limits.get(each)) for each in dict.fromkeys(listed)]
            for listed in (roots, given, untrusted)
        )
        if not self._roots or not self._given:
            raise InputError("a chain needs a trusted root and a certificate")
        require_at_most(MAX_CHAIN, len(self._given))
        require_at_most(2 * MAX_CHAIN, len(self._untrusted))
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
        named = [each.inner_algorithm for each in signed]
        if self._lists:
            named += [each.inner_algorithm for each in self._untrusted]
            named += [each.algorithm for each in self._lists]
        found = set()
        for algorithm in named:
            with suppress(InputError):
                found.add(signatures.scheme_in(algorithm).algorithm)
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
        purpose: str | None = None,
        allow_critical: Iterable[str] = (),
    ) -> Report:
        """Check the chain as of `at`, or now, and if it holds, a message under its end.

        A signature of another algorithm is neither valid nor invalid: UnsupportedAlgorithmError.
        `twice` is that of `Device.verify`. `purpose` is an extended key usage, and
        `allow_critical` has the identifiers of extensions that the caller checks.
        """
        as_type("message", message, SignedMessage | None, "a SignedMessage")
        as_type("at", at, datetime | None, "a datetime")
        if at is not None and at.utcoffset() is None:
            raise InputError("the time of a check needs its time zone")
        if ignore_dates and self._lists:
            raise InputError("a revocation list holds only for a time, so dates cannot be ignored")
        terms = _Terms(
            cache(partial(signatures.check, device, twice=twice)),
            cache(partial(signatures.verify, device, twice=twice)),
            None if ignore_dates else at or datetime.now(UTC),
            None if purpose is None else purposes.lookup(purpose),
            frozenset(map(purposes.extension, allow_critical)),
        )
        links, notes = self._best_links(terms), list(self._notes)
        way = [link.certificate for link in links if link.certificate is not None]
        if _sound(links):
            holds = partial(self._holds, terms._replace(purpose=None))
            links += Spares(self._given, self._roots, way, terms.check, holds).failures()
        if _sound(links) and message is not None:
            links.append(self._message_link(device, message, twice))
        if terms.purpose and self.end.purposes is None:
            notes.append(f"{self.end} has no extended key usage, so it serves any purpose")
        listed = [link.certificate for link in links]
        unused = [each for each in self._given if each not in listed]
        warnings = [warning for each in way for warning in rules.warnings(each)]
        return Report(device.preset.name, links, unused, notes, warnings)

    def _paths_from(self, certificate: Certificate) -> list[paths.Path]:
        found = paths.find((certificate,), self._given + self._untrusted, self._roots)
        return list(islice(found, MAX_PATHS + 1))

    def _holds(self, terms: _Terms, spare: Certificate) -> bool:
        return any(_sound(self._attempt(path, terms).links) for path in self._paths_from(spare))

    def _best_links(self, terms: _Terms) -> list[Link]:
        attempts = []
        for path in self._paths[:MAX_PATHS]:
            attempts.append(self._attempt(path, terms))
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

    def _attempt(self, path: paths.Path, terms: _Terms) -> _Attempt:
        links, bad_signatures, unsupported = [], 0, None
        for depth, (certificate, issuer) in enumerate(self._pairs(path), 1):
            outcome = terms.check(certificate, issuer)
            faults = [] if outcome.fault is None else [outcome.fault]
            if outcome.unsupported:
                unsupported = f"{certificate}: {outcome.fault}"
            else:
                bad_signatures += len(faults)
            faults += terms.faults(certificate)
            if issuer != certificate:
                below = path.certificates[:depth]
                faults += rules.of_issuer(issuer, below, trusted=issuer == path.root)
            links.append(Link(certificate, issuer, faults, outcome.scheme, outcome.cycles))

        if path.root is None:
            top = path.certificates[-1]
            links.append(Link(top, faults=[_no_issuer(top), *terms.faults(top)]))
        elif links[-1].certificate != path.root:
            links.append(Link(path.root, faults=terms.faults(path.root)))
        links.reverse()
        if _sound(links):
            links = self._constrained(links, terms)
        distance = (path.root is None, bad_signatures, sum(len(link.faults) for link in links))
        return _Attempt(links, distance, None if bad_signatures else unsupported)

    def _constrained(self, links: list[Link], terms: _Terms) -> list[Link]:
        """Add what constraints and revocation lists say of a way that holds otherwise."""
        way = [link.certificate for link in links if link.certificate is not None]
        constrained = any(rules.CONSTRAINTS & each.extensions.keys() for each in way)
        if len(way) < 2 or not (self._lists or constrained):
            return links
        from signet.pki.chain import pkix  # Slow to import.

        others = [each for each in self._untrusted + self._given if each not in way]
        faults, more = pkix.check(way, terms.verify, terms.at, self._lists, others, terms.allowed)
        return [
            replace(link, faults=[faults[each]]) if each in faults else link
            for each, link in zip(way, links, strict=True)
        ] + more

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
