"""The released path of `signet.spec.algorithms`."""

from signet.spec.algorithms import *  # noqa: F403
