"""The trust settings that OpenSSL writes after the certificate in a TRUSTED CERTIFICATE block."""

from asn1crypto import x509

from signet.pki import containers
from signet.spec.errors import InputError

MAX_BYTES = 4096

_ANY_PURPOSE = "any_extended_key_usage"


def restriction(settings: bytes) -> str | None:
    """Say how the settings limit their certificate, if they do. They never add trust."""
    if len(settings) > MAX_BYTES:
        raise InputError(f"trust settings are over {MAX_BYTES // 1024} KiB, the limit")
    with containers.parsing():
        containers.require_der(settings)
        fields = containers.complete(x509.CertificateAux.load(settings))
        trusted, rejected = fields["trust"].native, fields["reject"].native
    if rejected:
        return f"reject it for {_words(rejected)}"
    if trusted is not None and _ANY_PURPOSE not in trusted:
        return f"trust it only for {_words(trusted)}"
    return None


def _words(purposes: list[str]) -> str:
    return ", ".join(purposes).replace(_ANY_PURPOSE, "any purpose").replace("_", " ") or "nothing"
