"""The released path of `signet.spec.ports`."""

from signet.spec.ports import *  # noqa: F403
