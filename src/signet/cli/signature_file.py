"""Reads a signature that was saved as raw bytes, or as hex or base64 text."""

import re

from signet import files
from signet.pki import containers, encodings
from signet.spec.algorithms import FALCON, NONCE_BYTES, Algorithm, Falcon
from signet.spec.errors import InputError

MAX_BYTES = 256 * 1024

# A Falcon header is one of these, plus the logarithm of the degree.
_SIGNED_MESSAGE, _COMPRESSED, _CONSTANT_TIME = 0x20, 0x30, 0x50
_LONG_TEXT = re.compile(rb"[\s!-~]{100,}")


def read(name: str, algorithm: Algorithm) -> bytes:
    """Return the signature in a file, or raise InputError if it is plainly something else.

    Whatever has the shape of a raw signature is one. A file that is not recognised comes back
    as it is, and the verification calls it invalid.
    """
    data = files.read_limited(name, MAX_BYTES)
    if _has_raw_shape(data, algorithm):
        return data
    # The end of a longer file was not read, so its start must not pass for a signature.
    decoded = (len(data) <= MAX_BYTES and encodings.from_text(data)) or data
    if _has_raw_shape(decoded, algorithm):
        return decoded
    if kind := _describe(data) or _describe(decoded):
        raise InputError(
            f"{files.input_label(name)} is {kind}, not a bare signature in raw bytes, hex or base64"
        )
    return decoded[: algorithm.longest_signature_bytes + 1]


def explain(algorithm: Algorithm, signature: bytes) -> str | None:
    """Say why what `read` returned cannot be a signature, if that is plain to see."""
    longest, fixed = algorithm.longest_signature_bytes, not isinstance(algorithm, Falcon)
    if _LONG_TEXT.fullmatch(signature):
        return "the signature's file is text, but neither hex nor base64"
    if len(signature) == longest or (len(signature) < longest and not fixed):
        return None
    expected = f"{longest:,}" if fixed else f"at most {longest:,}"
    found = "longer" if len(signature) > longest else f"{len(signature):,}"
    return f"{algorithm.with_article} signature is {expected} bytes, and this one is {found}"


def _has_raw_shape(data: bytes, algorithm: Algorithm) -> bool:
    if not isinstance(algorithm, Falcon):
        return len(data) == algorithm.longest_signature_bytes
    headers = (_header(_COMPRESSED, algorithm), _header(_CONSTANT_TIME, algorithm))
    return data.startswith(headers) and len(data) <= algorithm.longest_signature_bytes


def _describe(data: bytes) -> str | None:
    for falcon in FALCON:
        if _is_signed_message(data, falcon):
            return f"a {falcon} signed message (the 'sm' of a known answer)"
    return containers.describe(data)


def _is_signed_message(data: bytes, falcon: Falcon) -> bool:
    """NIST's `sm` is a length, the nonce, the message, and then that many bytes of signature."""
    start = len(data) - int.from_bytes(data[:2])
    if start < 2 + NONCE_BYTES or not data.startswith(_header(_SIGNED_MESSAGE, falcon), start):
        return False
    # Each coefficient is a sign, seven low bits, and a high part in unary. Counting them keeps a
    # raw signature of the wrong length from matching by chance.
    bits = "".join(f"{byte:08b}" for byte in data[start + 1 :])
    return re.fullmatch(rf"(?:.{{8}}0{{0,15}}1){{{falcon.degree}}}0{{0,7}}", bits) is not None


def _header(kind: int, falcon: Falcon) -> bytes:
    return bytes([kind + falcon.degree.bit_length() - 1])
