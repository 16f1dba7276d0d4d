"""Recognises the files of JOSE, COSE and Windows, so that a message can name them."""

import json
import re
from contextlib import suppress

from signet.pki import encodings

JWK, JWK_SET = "a JWK", "a JWK set"

_COMPACT_JWS = re.compile(r"eyJ[\w-]++\.[\w-]*+\.[\w-]++")
_JWK_MEMBER = re.compile(r'"kty"\s*:|"alg"\s*:\s*"ML-DSA-')
# Each pattern fixes enough bits that a raw key or signature does not match it by chance.
_BINARY = {
    # A CBOR map with the key type AKP and a public key of one of ML-DSA's lengths.
    "a COSE key": rb"[\xa2-\xa8][\x01-\x04\x20\x21](?=.*\x20\x59(?:\x05\x20|\x07\xa0|\x0a\x20))"
    rb"(?:(?<=\x01)|.*\x01)\x07",
    # COSE_Sign1, whose protected header starts with one of ML-DSA's algorithms.
    "a COSE message": rb"\xd2?\x84(?:[\x44-\x57]|\x58.)[\xa1-\xa7]\x01\x38[\x2f-\x31]",
    # BCRYPT_PQDSA_KEY_BLOB: its magic number, and the length of the parameter set's name.
    "a Windows CNG key blob": rb"DS(?:PK|SK|SS).\0\0\0",
}


def describe(data: bytes) -> str | None:
    text = encodings.as_text(data) or ""
    if _COMPACT_JWS.fullmatch("".join(text.split())):
        return "a JWS"
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"kty": _}:
                return JWK
            case {"keys": list()}:
                return JWK_SET
            case {"protected": _, "signature": _} | {"signatures": [{"protected": _}, *_]}:
                return "a JWS"
    if _JWK_MEMBER.search(text):
        return "a damaged JWK (broken JSON, or no kty at its top level)"
    binary = encodings.from_text(data) or data
    return next((name for name, form in _BINARY.items() if re.match(form, binary, re.DOTALL)), None)
