"""Key files: PKCS #8 and SubjectPublicKeyInfo (RFC 9881), JWK, or the raw bytes."""

from signet.pki.keys.asn1 import MAX_BYTES
from signet.pki.keys.formats import MAX_FILE_BYTES, Form, Format, choose_form, choose_format
from signet.pki.keys.private import PrivateKey, generate
from signet.pki.keys.public import PublicKey

__all__ = [
    "MAX_BYTES",
    "MAX_FILE_BYTES",
    "Form",
    "Format",
    "PrivateKey",
    "PublicKey",
    "choose_form",
    "choose_format",
    "generate",
]
