"""The distinguished names of certificates, equal by the rules of RFC 5280, section 7.1."""

from dataclasses import dataclass, field
from typing import Self

from asn1crypto import x509

from signet.pki import containers
from signet.spec.errors import InputError

# Preparing text for comparison takes quadratic time at worst.
MAX_BYTES = 4096

_ABBREVIATIONS = {
    "common_name": "CN",
    "country_name": "C",
    "domain_component": "DC",
    "locality_name": "L",
    "organization_name": "O",
    "organizational_unit_name": "OU",
    "state_or_province_name": "ST",
}

# An attribute's type, and its prepared text or else its encoding.
_Attribute = tuple[str, str | bytes]


@dataclass(frozen=True)
class Name:
    text: str = field(compare=False)
    parts: tuple[frozenset[_Attribute], ...] = field(repr=False)

    @classmethod
    def of(cls, name: x509.Name) -> Self:
        if len(name.chosen.contents) > MAX_BYTES:
            raise InputError(f"a certificate has a name of over {MAX_BYTES // 1024} KiB, the limit")
        text = ", ".join("+".join(map(_shown, part)) for part in name.chosen)
        parts = tuple(frozenset(map(_comparable, part)) for part in name.chosen)
        return cls(text or "(no name)", parts)

    def __str__(self) -> str:
        return self.text


def _comparable(attribute: x509.NameTypeAndValue) -> _Attribute:
    containers.complete(attribute)
    try:
        return attribute["type"].dotted, attribute.prepped_value
    except (ValueError, TypeError):
        # RFC 4518 prepares only text in Unicode 3.2. Anything else equals only its own bytes.
        return attribute["type"].dotted, attribute["value"].dump()


def _shown(attribute: x509.NameTypeAndValue) -> str:
    """A name comes from a stranger, and must not start a line or steer the terminal."""
    kind, value = attribute["type"].native, attribute["value"].native
    text = value if isinstance(value, str) else f"#{attribute['value'].dump().hex()}"
    return f"{_ABBREVIATIONS.get(kind, kind)}={text if text.isprintable() else repr(text)}"
