"""The formats of key files, and the steps of reading that public and private keys share."""

from collections.abc import Callable
from typing import Literal, get_args

from signet.pki import containers, encodings
from signet.pki.containers import Item
from signet.pki.identifiers import Scheme
from signet.spec.algorithms import ALGORITHMS, SEED_BYTES, Algorithm, QTesla, lookup
from signet.spec.arguments import as_bytes, as_type
from signet.spec.errors import BadKeyError, InputError

Form = Literal["seed", "expanded", "both"]
Format = Literal["pem", "der", "raw"]

# Room for a key and a chain of certificates, each with its text dump.
MAX_FILE_BYTES = 256 * 1024


def choose_format(algorithm: Algorithm | None, wanted: Format | None) -> Format:
    """Return the `wanted` format if the algorithm's keys can have it, or else their usual one."""
    if wanted not in (None, *get_args(Format)):
        raise InputError(f"format must be 'pem', 'der' or 'raw', not {wanted!r}")
    if algorithm is None or algorithm_of(algorithm).oid is not None:
        return wanted or "pem"
    if wanted not in (None, "raw"):
        raise InputError(f"{algorithm} keys are raw: no standard gives them a PEM or DER form")
    return "raw"


def choose_form(algorithm: Algorithm, format: Format, wanted: Form | None = None) -> Form:
    """Other libraries expect a seed in PKCS #8, and an expanded key in a raw file."""
    if isinstance(algorithm, QTesla) and wanted not in (None, "expanded"):
        raise InputError(f"{algorithm} cannot sign from a seed: its private key is always expanded")
    return wanted or ("expanded" if format == "raw" else "seed")


def algorithm_of(algorithm: str | Algorithm) -> Algorithm:
    return lookup(as_type("algorithm", algorithm, str | Algorithm, "an algorithm or its name"))


def contents(data: bytes) -> bytes:
    data = as_bytes("data", data)
    if len(data) > MAX_FILE_BYTES:
        raise BadKeyError(f"the file is over {MAX_FILE_BYTES // 1024} KiB, the limit for a key")
    return data


def raw_key(
    data: bytes, algorithm: Algorithm | None, kind: str, sizes: Callable[[Algorithm], list[int]]
) -> bytes | None:
    """Return a raw key, which may be spelled in hex or base64, or None for any other format.

    Its size tells a raw key, as its first bytes may look like DER by chance.
    """
    # A seed that someone chose may be text. No longer key is.
    spelled = None if len(data) == SEED_BYTES else encodings.from_text(data)
    raw = spelled or data
    if containers.is_pem(data) or containers.describe(data):
        return None
    if algorithm is not None and len(raw) in sizes(algorithm):
        return raw
    if containers.is_der(raw):
        return None
    if algorithm is None:
        if any(len(raw) in sizes(each) for each in ALGORITHMS):
            raise BadKeyError("the file is neither PEM nor DER: if it is a raw key, give its --alg")
        return None
    expected = " or ".join(map(str, sizes(algorithm)))
    found = f"the file's hex or base64 gives {len(raw)}" if spelled else f"the file has {len(raw)}"
    raise BadKeyError(f"a raw {algorithm} {kind} key is {expected} bytes, and {found}")


def only(items: list[Item], kind: str) -> bytes:
    first, *others = containers.select(items, kind)
    if others:
        raise BadKeyError(f"the file holds {1 + len(others)} different {kind.lower()}s: keep one")
    return first


def require_algorithm(scheme: Scheme, expected: Algorithm | None) -> None:
    if expected is not None and algorithm_of(expected) != scheme.algorithm:
        raise BadKeyError(f"the key's algorithm is {scheme}, not {expected}")


def of_length(algorithm: Algorithm, name: str, value: bytes, length: int) -> bytes:
    value = as_bytes(f"the {name}", value)
    if len(value) != length:
        raise BadKeyError(f"{algorithm.with_article} {name} is {length} bytes, not {len(value)}")
    return value
