"""Verifies a chain of certificates: every signature on the device, and the rest on the host."""

from signet.pki.chain.report import Link, Report
from signet.pki.chain.validation import Chain, SignedMessage

__all__ = ["Chain", "Link", "Report", "SignedMessage"]
