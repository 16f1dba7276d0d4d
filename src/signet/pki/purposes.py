"""The extended key usages, which say what a certificate's key is for."""

import re

from asn1crypto import x509

from signet.spec.algorithms import spelling
from signet.spec.errors import InputError

ANY = "2.5.29.37.0"

_DOTTED = re.compile(r"[0-2](\.(0|[1-9][0-9]{0,38})){1,31}")
# The library has them as code_signing, server_auth and so on.
_NAMES = {
    dotted: re.sub(r"_(.)", lambda letter: letter[1].upper(), name)
    for dotted, name in x509.KeyPurposeId._map.items()
}


def lookup(name: str) -> str:
    """Return the object identifier of a purpose, which may be given as one."""
    if _DOTTED.fullmatch(name.strip()):
        return name.strip()
    for dotted, known in _NAMES.items():
        if spelling(known) == spelling(name):
            return str(dotted)
    raise InputError(
        f"unknown purpose {name!r}: give an object identifier, or a name such as codeSigning, "
        "serverAuth, clientAuth, emailProtection or timeStamping"
    )


def shown(dotted: str) -> str:
    return _NAMES.get(dotted, dotted)


def extension(dotted: str) -> str:
    """Return the name by which a certificate's `extensions` know an object identifier."""
    if not _DOTTED.fullmatch(dotted.strip()):
        raise InputError(f"{dotted!r} is not an object identifier, such as 2.23.133.5.4.1")
    return str(x509.ExtensionId.map(dotted.strip()))
