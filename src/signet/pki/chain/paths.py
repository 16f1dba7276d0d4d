"""Finds, by their names, the ways from a certificate up to a trusted root."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from signet.pki import certificates
from signet.pki.certificates import Certificate


class Path(NamedTuple):
    certificates: tuple[Certificate, ...]  # from the end of the chain up
    root: Certificate | None  # None if the way breaks off


def end_of(given: Sequence[Certificate], roots: Sequence[Certificate]) -> Certificate:
    """Return the certificate that the chain is for. Between equals, it is the last."""
    # Certificates that share a name may each seem to have issued the other.
    candidates = certificates.ends(given) or given
    return min(reversed(candidates), key=lambda each: (each.is_ca, each in roots))


def strays(given: Sequence[Certificate], end: Certificate) -> list[Certificate]:
    """Return the certificates that are above `end` on no way at all."""
    related = [end]
    for lower in related:
        related += [each for each in given if each.subject == lower.issuer and each not in related]
    return [each for each in given if each not in related]


def find(
    below: tuple[Certificate, ...], given: Sequence[Certificate], roots: Sequence[Certificate]
) -> Iterator[Path]:
    """Yield each way on from `below`, the likeliest first: one name may have several keys."""
    top = below[-1]
    issuers = [*roots, *(each for each in given if each not in below and each not in roots)]
    issuers = [each for each in issuers if each.subject == top.issuer]
    if not issuers:
        yield Path(below, None)
    for issuer in sorted(issuers, key=lambda each: not each.may_have_issued(top)):
        if issuer in roots:
            yield Path(below, issuer)
        else:
            yield from find((*below, issuer), given, roots)
