"""A chain's verdict, link by link, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from signet.pki.certificates import Certificate
from signet.pki.identifiers import Scheme


@dataclass(frozen=True)
class Link:
    """A certificate or the message, under its issuer, or something `other` that is signed."""

    certificate: Certificate | None  # None for the message
    issuer: Certificate | None = None  # None for a root taken on trust, or if none was found
    faults: Sequence[str] = ()
    scheme: Scheme | None = None  # of its signature, if the device was asked about that
    cycles: int = 0
    other: object = None  # a revocation list, the certificate of one's signer, or a request

    @property
    def is_message(self) -> bool:
        return self.certificate is None and self.other is None

    @property
    def name(self) -> str:
        return str(self.certificate or self.other or "the message")

    def text(self) -> str:
        if self.issuer is None:
            origin = "" if self.faults or self.other else ", trusted"
        elif self.issuer == self.certificate:
            origin = ", trusted and self-signed"
        else:
            origin = f", by {self.issuer.subject}"
        details = "; ".join(self.faults) or (
            self.scheme and f"{self.scheme}, {self.cycles:,} cycles"
        )
        line = f"{'FAILED' if self.faults else 'ok':<8}{self.name}{origin}"
        return f"{line}: {details}" if details else line

    def json(self) -> dict[str, Any]:
        return {
            "kind": "message" if self.is_message else "other" if self.other else "certificate",
            "name": self.name,
            "subject": self.certificate and str(self.certificate.subject),
            "source": self.certificate and self.certificate.source,
            "issuer": self.issuer and str(self.issuer.subject),
            "algorithm": self.scheme and str(self.scheme),
            "cycles": self.cycles,
            "faults": list(self.faults),
        }


@dataclass(frozen=True)
class Report:
    build: str
    links: Sequence[Link]  # from the root down
    unused: Sequence[Certificate]  # CA certificates that were given, but not needed
    notes: Sequence[str] = ()  # what else the files hold, such as a revocation list
    warnings: Sequence[str] = ()

    def __bool__(self) -> bool:
        return self.ok

    @property
    def failure(self) -> Link | None:
        """The failed link that is nearest to the root."""
        return next((link for link in self.links if link.faults), None)

    @property
    def ok(self) -> bool:
        return self.failure is None

    @property
    def cycles(self) -> int:
        return sum(link.cycles for link in self.links)

    def text(self) -> str:
        lines = [f"{'note':<8}{note}" for note in self.notes]
        lines += [f"{'unused':<8}{certificate}" for certificate in self.unused]
        lines += [link.text() for link in self.links]
        if self.failure is not None:
            return "\n".join([*lines, f"invalid: {self.failure.name}: {self.failure.faults[0]}"])
        count = sum(link.scheme is not None for link in self.links)
        work = f"{count} signature{'s' * (count != 1)}, {self.cycles:,} cycles on {self.build}"
        return "\n".join([*lines, f"valid: {work}"])

    def json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "preset": self.build,
            "cycles": self.cycles,
            "links": [link.json() for link in self.links],
            "unused": [str(certificate.subject) for certificate in self.unused],
            "notes": list(self.notes),
            "warnings": list(self.warnings),
        }
