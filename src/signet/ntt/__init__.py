"""The flexible NTT core: constants for a modulus, and polynomial arithmetic on its RTL."""

from signet.ntt.core import Core, multiply
from signet.spec.ntt_design import Build
from signet.spec.ntt_ring import Ring

__all__ = ["Build", "Core", "Ring", "multiply"]
