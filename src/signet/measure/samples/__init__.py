"""A client's job in each algorithm, for builds that cannot sign: a certificate and messages.

Other implementations signed them, with keys that protect nothing. Trust these roots for nothing.
"""

import json
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from signet.pki.certificates import Certificate
from signet.pki.keys import PublicKey
from signet.spec.algorithms import Algorithm
from signet.spec.errors import InputError

FOLDER = Path(__file__).parent
DIGESTS = FOLDER / "digests.json"
SEED, MESSAGE = bytes(range(32)), b"a known answer"


class Sample(NamedTuple):
    root: Certificate
    certificate: Certificate
    signatures: Mapping[bytes, bytes]  # by message, under the certificate's key

    @property
    def key(self) -> PublicKey:
        return PublicKey.from_info(self.certificate.key_info)

    @property
    def first(self) -> tuple[bytes, bytes]:
        """A message and its signature."""
        return next(iter(self.signatures.items()))


def load(alg: Algorithm) -> Sample:
    if alg.oid is None:
        raise InputError(f"{alg} has no certificates, so there is no sample to verify")
    fields = json.loads((FOLDER / f"{alg}.json").read_bytes())
    return Sample(
        Certificate.from_der(b64decode(fields["root"])),
        Certificate.from_der(b64decode(fields["certificate"])),
        {message.encode(): b64decode(text) for message, text in fields["signatures"].items()},
    )


def digests(alg: Algorithm) -> Mapping[str, str]:
    """SHA-256 of the `keys` of SEED, public then private, and of their `signature` of MESSAGE."""
    known: Mapping[str, str] = json.loads(DIGESTS.read_bytes())[alg.name]
    return known
