"""What RFC 5280 asks of a chain besides its signatures. Each rule yields the faults it finds."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from signet.pki.certificates import Certificate

# These are checked here, or only say what the key is for, which is the caller's to judge.
_MAY_BE_CRITICAL = {
    "authority_key_identifier",
    "basic_constraints",
    "certificate_policies",
    "extended_key_usage",
    "key_identifier",
    "key_usage",
    "subject_alt_name",
}
# To pass over one of these, critical or not, would let a CA do what its issuer forbade.
_CONSTRAINTS = {"name_constraints", "policy_constraints"}


def of_certificate(certificate: Certificate, at: datetime | None) -> Iterator[str]:
    """Dates do not count if `at` is None."""
    if at is not None and at < certificate.not_before:
        yield f"it is not valid before {_shown(certificate.not_before)}"
    if at is not None and at.replace(microsecond=0) > certificate.not_after:
        yield f"it expired on {_shown(certificate.not_after)}"
    # No purpose is known here, so any limit on purposes may be the one that counts.
    if certificate.restriction is not None:
        yield f"its trust settings {certificate.restriction}"
    for name, critical in certificate.extensions.items():
        words = name.replace("_", " ")
        if name in _CONSTRAINTS:
            yield f"it has {words}, which are not supported"
        elif critical and name not in _MAY_BE_CRITICAL:
            yield f"it has an unknown critical extension, {words}"


def of_issuer(issuer: Certificate, below: Sequence[Certificate], *, trusted: bool) -> Iterator[str]:
    """`below` runs from the end of the chain up to the certificate that `issuer` signed."""
    if not (issuer.may_be_ca if trusted else issuer.is_ca):
        yield "its issuer is not a CA"
    if issuer.key_usage is not None and "key_cert_sign" not in issuer.key_usage:
        yield "its issuer's key usage does not allow signing certificates"
    between = sum(not each.self_issued for each in below[1:])
    if issuer.path_length is not None and between > issuer.path_length:
        yield (
            f"its issuer's path length allows {issuer.path_length} CAs below it, "
            f"and the chain has {between}"
        )


def of_signer(certificate: Certificate) -> Iterator[str]:
    usage = certificate.key_usage
    if usage is not None and not usage & {"digital_signature", "non_repudiation"}:
        yield "its signer's key usage does not allow signing messages"


def _shown(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
