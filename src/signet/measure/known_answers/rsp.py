"""Reads the .rsp files that NIST's PQCgenKAT_sign writes, and ML-DSA's in the same layout."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from signet.measure.known_answers import vectors
from signet.measure.known_answers.vectors import Case
from signet.spec.algorithms import (
    ALGORITHMS,
    ML_DSA,
    QTESLA,
    RND_BYTES,
    SEED_BYTES,
    Algorithm,
    MlDsa,
    QTesla,
)

_DRBG_SEED_BYTES = 48
_PREHASHES = ("SHA2-256", "SHA2-384", "SHA2-512")


class Drbg:
    """The `randombytes` of NIST's program: SP 800-90A's CTR_DRBG, with AES-256 and no df."""

    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def draw(self, size: int) -> bytes:
        output = self._encrypt(bytes(size))
        self._update(bytes(_DRBG_SEED_BYTES))
        return output

    def _update(self, provided: bytes) -> None:
        state = self._encrypt(provided)
        self._key, self._counter = state[:32], int.from_bytes(state[32:])

    def _encrypt(self, data: bytes) -> bytes:
        first = ((self._counter + 1) % 2**128).to_bytes(16)
        self._counter += -(-len(data) // 16)
        return Cipher(algorithms.AES(self._key), modes.CTR(first)).encryptor().update(data)


def is_rsp(text: str) -> bool:
    return re.search(r"(?i)(?:\A|[\r\n])[ \t]*count[ \t]*=", text) is not None


def parse(path: Path, text: str) -> list[Case]:
    """A record is lines of `name = value`, from one `count` to the next."""
    records: list[Case] = []
    for number, line in vectors.lines(path, text):
        if line.startswith("#"):
            # These have Dilithium's sizes, so only the heading tells them apart.
            if re.match(r"(?i)#\s*Dilithium\d-AES", line):
                raise Case(path, number, {}).error("no build has Dilithium's AES variants")
            continue
        name, equals, value = map(str.strip, line.lower().partition("="))
        if name == "count":
            records.append(Case(path, number, {}))
        if not equals or not records:
            cause = f"{line[:24]!r} is neither a '#' comment nor 'name = value' after a 'count'"
            raise Case(path, number, {}).error(cause)
        if name in records[-1]:
            raise Case(path, number, {}).error(f"a second {name!r} in one case")
        records[-1].fields[name] = value
    return [*map(_case, records)]


def _case(record: Case) -> Case:
    alg = _algorithm(record)
    msg, sm = _counted(record, "msg", "mlen"), _counted(record, "sm", "smlen")
    fields: dict[str, Any] = {"id": f"count {record.value('count', str)}", "params": alg.name}
    fields |= {"pk": record.value("pk", str), "msg": msg.hex()}
    if not isinstance(alg, MlDsa | QTesla):
        return replace(record, fields=fields | {"sm": sm.hex(), "valid": True})
    if sm[alg.signature_bytes :] != msg or len(sm) < alg.signature_bytes:
        raise record.error(f"'sm' is not {alg.with_article} signature followed by 'msg'")
    seed, rnd = _randomness(record)
    fields |= {"seed": seed.hex(), "sk": record.value("sk", str)}
    fields |= {"sig": sm[: alg.signature_bytes].hex(), "ctx": record.data("ctx", b"").hex()}
    if alg in QTESLA:
        fields["rnd"] = rnd.hex()
    first, *others = _ways_of_signing(record, rnd) if alg in ML_DSA else [{}]
    return replace(record, fields=fields | first, alternatives=tuple(others))


def _algorithm(record: Case) -> Algorithm:
    """Go by the keys' sizes: headings are often missing, and some call ML-DSA Dilithium."""
    pk, sk = len(record.data("pk")), len(record.data("sk", b""))
    if not pk:
        raise record.error("'pk' is empty, as in a .req file: give the .rsp file, with its answers")
    for alg in ALGORITHMS:
        private = alg.private_key_bytes if isinstance(alg, MlDsa | QTesla) else sk
        if (alg.public_key_bytes, private) == (pk, sk):
            return alg
    raise record.error(f"no build has an algorithm with keys of {pk:,} and {sk:,} bytes")


def _counted(record: Case, field: str, length: str) -> bytes:
    data = record.data(field)
    stated = record.value(length, str, str(len(data)))
    if (stated, data) == ("0", b"\0"):  # NIST's program prints no bytes as 00.
        return b""
    if stated != str(len(data)):
        raise record.error(f"{field!r} has {len(data)} bytes, but {length!r} is {stated[:24]!r}")
    return data


def _randomness(record: Case) -> tuple[bytes, bytes]:
    """Return what key generation drew, and what signing would draw next."""
    if "xi" in record:
        return record.data("xi"), record.data("rng", bytes(RND_BYTES))
    if len(seed := record.data("seed")) != _DRBG_SEED_BYTES:
        raise record.error(f"'seed' has {len(seed)} bytes, not the generator's {_DRBG_SEED_BYTES}")
    generator = Drbg(seed)
    return generator.draw(SEED_BYTES), generator.draw(RND_BYTES)


def _ways_of_signing(record: Case, rnd: bytes) -> list[dict[str, str]]:
    """An ML-DSA file names neither its interface nor, without `xi`, whether it is hedged."""
    interfaces = [{"interface": "pure"}]
    if "ctx" in record:
        interfaces += [{"interface": "prehash", "hash": name} for name in _PREHASHES]
    else:
        interfaces.insert(0 if "xi" in record else 1, {"interface": "internal"})
    choices = [rnd] if "xi" in record else [rnd, bytes(RND_BYTES)]
    return [{**interface, "rnd": each.hex()} for interface in interfaces for each in choices]
