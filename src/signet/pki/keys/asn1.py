"""Keys in DER: SubjectPublicKeyInfo, and PKCS #8 in RFC 9881's forms and in older ones."""

from typing import NamedTuple

from asn1crypto import core

from signet.pki import containers, identifiers
from signet.pki.identifiers import AlgorithmIdentifier, Fields, Scheme
from signet.spec.algorithms import SEED_BYTES, MlDsa, with_private_keys
from signet.spec.errors import BadKeyError

MAX_BYTES = 16 * 1024


class Parts(NamedTuple):
    """What a file gives of a key. Nothing is checked yet, not even the lengths."""

    scheme: Scheme
    seed: bytes | None = None
    expanded: bytes | None = None
    public: bytes | None = None


# The library has no type hints.
class _SubjectPublicKeyInfo(core.Sequence):  # type: ignore[misc]
    _fields: Fields = (
        ("algorithm", AlgorithmIdentifier, {}),
        ("public_key", core.OctetBitString, {}),
    )


class _Attributes(core.SetOf):  # type: ignore[misc]
    _child_spec = core.Any


class _OneAsymmetricKey(core.Sequence):  # type: ignore[misc]
    _fields: Fields = (
        ("version", core.Integer, {}),
        ("algorithm", AlgorithmIdentifier, {}),
        ("private_key", core.OctetString, {}),
        ("attributes", _Attributes, {"implicit": 0, "optional": True}),
        ("public_key", core.OctetBitString, {"implicit": 1, "optional": True}),
    )


class _Both(core.Sequence):  # type: ignore[misc]
    _fields: Fields = (("seed", core.OctetString, {}), ("expanded", core.OctetString, {}))


class _PrivateKeyChoice(core.Choice):  # type: ignore[misc]
    _alternatives: Fields = (
        ("seed", core.OctetString, {"implicit": 0}),
        ("expanded", core.OctetString, {}),
        ("both", _Both, {}),
    )


def read_public(der: bytes) -> Parts:
    with containers.parsing():
        info = _load(_SubjectPublicKeyInfo, der)
        scheme = identifiers.scheme(info["algorithm"], "key")
        return Parts(scheme, public=containers.whole_bytes(info["public_key"]))


def write_public(scheme: Scheme, raw: bytes) -> bytes:
    info = {"algorithm": {"algorithm": identifiers.oid(scheme)}, "public_key": raw}
    return bytes(_SubjectPublicKeyInfo(info).dump())


def read_private(der: bytes) -> Parts:
    with containers.parsing():
        info = _load(_OneAsymmetricKey, der)
        scheme = identifiers.scheme(info["algorithm"], "key")
        with_private_keys(scheme.algorithm)
        if info["version"].native not in (0, 1):
            raise BadKeyError("the key's PKCS #8 version is unknown")
        contents = info["private_key"].native
        # No tagged form has the length of a bare one, whose first bytes may look like a tag.
        parts = _bare(scheme, contents) or _tagged(scheme, contents)
        if info["public_key"].native is None:
            return parts
        public = containers.whole_bytes(info["public_key"])
    if parts.public not in (None, public):
        raise BadKeyError("the private key is inconsistent: it holds two different public keys")
    return parts._replace(public=public)


def write_private(scheme: Scheme, form: str, value: object) -> bytes:
    info = {
        "version": 0,
        "algorithm": {"algorithm": identifiers.oid(scheme)},
        "private_key": _PrivateKeyChoice(form, value).dump(),
    }
    return bytes(_OneAsymmetricKey(info).dump())


def _load(schema: type[core.Sequence], der: bytes) -> core.Sequence:
    if len(der) > MAX_BYTES:
        raise BadKeyError(f"a key is over {MAX_BYTES // 1024} KiB, the limit for one")
    containers.require_der(der)
    return containers.complete(schema.load(der))


def _bare(scheme: Scheme, contents: bytes) -> Parts | None:
    """Tell the forms from before RFC 9881 apart, by their lengths."""
    algorithm = scheme.algorithm
    assert isinstance(algorithm, MlDsa)
    size = algorithm.private_key_bytes
    if len(contents) == SEED_BYTES:
        return Parts(scheme, seed=contents)
    if len(contents) in (size, size + algorithm.public_key_bytes):
        return Parts(scheme, expanded=contents[:size], public=contents[size:] or None)
    return None


def _tagged(scheme: Scheme, der: bytes) -> Parts:
    try:
        containers.require_der(der)
        choice = _PrivateKeyChoice.load(der)
    except ValueError as error:
        raise BadKeyError(
            f"the {scheme.algorithm} key is damaged: "
            "it is in none of RFC 9881's forms, nor in an older one"
        ) from error
    if choice.name == "both":
        return Parts(scheme, **containers.complete(choice.chosen).native)
    if choice.name == "seed":
        return Parts(scheme, seed=choice.native)
    # Older writers put any of the bare forms in this second OCTET STRING.
    return _bare(scheme, choice.native) or Parts(scheme, expanded=choice.native)
