"""What RFC 5280 asks of a chain besides its signatures. Each rule yields the faults it finds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from signet.pki import purposes
from signet.pki.certificates import Certificate
from signet.pki.keys import PublicKey
from signet.spec.algorithms import ML_DSA
from signet.spec.errors import InputError

#: These are for signet.pki.chain.pkix.
CONSTRAINTS = {"name_constraints", "policy_constraints", "policy_mappings", "inhibit_any_policy"}
# These are checked, or only say what the key is for, which is the caller's to judge.
_MAY_BE_CRITICAL = {
    "authority_key_identifier",
    "basic_constraints",
    "certificate_policies",
    "extended_key_usage",
    "key_identifier",
    "key_usage",
    "subject_alt_name",
    *CONSTRAINTS,
}
_FORBIDDEN_USAGES = {
    *("key_encipherment", "data_encipherment", "key_agreement", "encipher_only", "decipher_only")
}


def of_certificate(
    certificate: Certificate, at: datetime | None, allowed: Collection[str] = ()
) -> Iterator[str]:
    """Dates do not count if `at` is None. The `allowed` extensions may be critical too."""
    if at is not None and at < certificate.not_before:
        yield f"it is not valid before {shown(certificate.not_before)}"
    if at is not None and at.replace(microsecond=0) > certificate.not_after:
        yield f"it expired on {shown(certificate.not_after)}"
    # No purpose is known here, so any limit on purposes may be the one that counts.
    if certificate.restriction is not None:
        yield f"its trust settings {certificate.restriction}"
    for name, critical in certificate.extensions.items():
        if critical and name not in _MAY_BE_CRITICAL and name not in allowed:
            yield f"it has an unknown critical extension, {name.replace('_', ' ')}"


def of_purpose(certificate: Certificate, purpose: str | None) -> Iterator[str]:
    """A CA's extended key usage limits all that it issues. Without one, there is no limit."""
    own = certificate.purposes
    if purpose is not None and own is not None and not own & {purpose, purposes.ANY}:
        yield f"its extended key usage does not allow {purposes.shown(purpose)}"


def warnings(certificate: Certificate) -> Iterator[str]:
    with suppress(InputError):
        forbidden = sorted(_FORBIDDEN_USAGES & (certificate.key_usage or set()))
        if forbidden and PublicKey.from_info(certificate.key_info).algorithm in ML_DSA:
            usages = ", ".join(forbidden).replace("_", " ")
            yield f"{certificate} allows {usages}, which RFC 9881 forbids for an ML-DSA key"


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


def shown(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
