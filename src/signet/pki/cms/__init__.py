"""SignedData in the Cryptographic Message Syntax (RFC 5652), with ML-DSA as RFC 9882 has it."""

from signet.pki.cms.reading import MAX_FILE_BYTES, SignedData
from signet.pki.cms.verifying import Verification
from signet.pki.cms.writing import sign

__all__ = ["MAX_FILE_BYTES", "SignedData", "Verification", "sign"]
