"""A simulator that is compiled twice, the second time guided by a profile. It is a fifth faster."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from signet.flow import builder
from signet.flow.toolchain import VERILATOR
from signet.spec.presets import Preset

_PLAIN = builder.Variant()


def library(preset: Preset, train: Callable[[Path], object]) -> Path:
    """`train` runs a typical load on the library that it is given, in a process of its own."""
    if "Free Software Foundation" not in VERILATOR.run("c++", ["--version"]):
        return builder.library(preset, _PLAIN)  # Clang needs a further tool to read its profiles.

    def apart(library: Path) -> None:
        """The profile is written as the process exits."""
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as trainer:
            trainer.submit(train, library).result()

    return builder.library(preset, _PLAIN, apart)
