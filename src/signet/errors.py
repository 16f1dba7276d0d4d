"""The released path of `signet.spec.errors`."""

from signet.spec.errors import *  # noqa: F403
