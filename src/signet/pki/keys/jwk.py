"""Reads ML-DSA keys in JSON Web Keys, whose key type is AKP."""

import json
import reprlib
from typing import Any

from signet.pki import encodings, foreign
from signet.pki.identifiers import Scheme
from signet.pki.keys.asn1 import Parts
from signet.spec.algorithms import ML_DSA
from signet.spec.errors import BadKeyError, UnsupportedAlgorithmError


def is_jwk(data: bytes) -> bool:
    return foreign.describe(data) in (foreign.JWK, foreign.JWK_SET)


def read(data: bytes, *, private: bool) -> Parts:
    """Read a JWK, or a set that holds just one."""
    key = json.loads(data, object_pairs_hook=_members)
    if "keys" in key:
        match key:
            case {"keys": [dict() as only]} if "kty" not in key:
                key = only
            case _:
                raise BadKeyError("the JWK set must hold exactly one key: keep the signer's")
    if key.get("kty") != "AKP":
        raise UnsupportedAlgorithmError(
            f"the JWK's kty is {reprlib.repr(key.get('kty'))}, not ML-DSA's, which is 'AKP'"
        )
    algorithm = next((each for each in ML_DSA if each.name == key.get("alg")), None)
    if algorithm is None:
        raise UnsupportedAlgorithmError(
            f"the JWK's alg is {reprlib.repr(key.get('alg'))}, not ML-DSA-44, -65 or -87"
        )
    operation = "sign" if private else "verify"
    allowed = key.get("key_ops", [operation])
    if key.get("use", "sig") != "sig" or not isinstance(allowed, list) or operation not in allowed:
        raise BadKeyError(f"the JWK's use or key_ops does not allow it to {operation}")
    if private and "priv" not in key:
        raise BadKeyError("the file holds a public key, not a private key: the JWK has no priv")
    seed = _bytes(key, "priv") if private else None
    public = _bytes(key, "pub") if "pub" in key or not private else None
    return Parts(Scheme(algorithm), seed, public=public)


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON's readers disagree on which of two members of one name counts."""
    if len(members := dict(pairs)) < len(pairs):
        raise BadKeyError("the JWK has two members of the same name")
    return members


def _bytes(key: dict[str, Any], name: str) -> bytes:
    text = key.get(name)
    value = encodings.from_base64(text) if isinstance(text, str) else None
    if value is None:
        raise BadKeyError(f"the JWK's {name} is missing, or is not base64url")
    return value
