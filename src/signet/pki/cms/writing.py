"""Makes a detached SignedData."""

from collections.abc import Callable, Sequence

from asn1crypto import cms, core, parser, x509

from signet.device import prehash, protocol
from signet.device.protocol import Message
from signet.pki import identifiers
from signet.pki.certificates import Certificate
from signet.pki.containers import sequence
from signet.pki.keys import PublicKey
from signet.spec.algorithms import ML_DSA
from signet.spec.errors import InputError

# The one that RFC 9882 makes every verifier support, at every level.
_DIGEST = prehash.lookup("SHA2-512")
_VERSION = core.Integer(1).dump()
_DATA = cms.ContentType("data").dump()


def sign(
    message: Message,
    key: PublicKey,
    certificates: Sequence[Certificate],
    signer: Callable[[bytes], bytes],
) -> bytes:
    """`signer` uses the private half of `key`. All of the certificates go along."""
    if key.algorithm not in ML_DSA or key.prehash:
        raise InputError(f"CMS takes a key of pure ML-DSA, not of {key.scheme}")
    own = next((each for each in certificates if each.key_info == key.encode("der")), None)
    if own is None:
        raise InputError("none of the certificates is for this key")
    digest_algorithm, algorithm = sequence(_DIGEST.oid), identifiers.encode(key.scheme)
    protection = sequence(digest_algorithm, _tagged(1, parser.parse(algorithm)[4]))
    attributes = [
        _attribute("content_type", _DATA),
        _attribute("message_digest", core.OctetString(_DIGEST.of(protocol.pieces(message))).dump()),
        _attribute("cms_algorithm_protection", protection),
    ]
    fields = x509.TbsCertificate.load(own.signed_bytes)
    info = sequence(
        _VERSION,
        sequence(fields["issuer"].dump(), fields["serial_number"].dump()),
        digest_algorithm,
        _tagged(0, *attributes),
        algorithm,
        core.OctetString(signer(_set(*attributes))).dump(),
    )
    included = _tagged(0, *(each.der for each in certificates))
    signed = sequence(_VERSION, _set(digest_algorithm), sequence(_DATA), included, _set(info))
    return sequence(cms.ContentType("signed_data").dump(), _tagged(0, signed))


def _attribute(name: str, value: bytes) -> bytes:
    return sequence(cms.CMSAttributeType(name).dump(), _set(value))


def _set(*members: bytes) -> bytes:
    return bytes(parser.emit(0, 1, 17, b"".join(sorted(members))))


def _tagged(number: int, *members: bytes) -> bytes:
    return bytes(parser.emit(2, 1, number, b"".join(sorted(members))))
