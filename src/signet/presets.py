"""The released path of `signet.spec.presets`."""

from signet.spec.presets import *  # noqa: F403
