"""The masked units, with assertions, strict RAMs and a random initial state."""

import numpy as np
import pytest

from verification.leakage import design
from verification.leakage.units import bench


@pytest.fixture(scope="session")
def strict_library():
    return bench.library(design.rtl(), strict=True)


@pytest.fixture
def generator(seed):
    return np.random.default_rng(seed)


@pytest.fixture
def unseeded(strict_library, seed):
    return bench.Bench(strict_library, seed)


@pytest.fixture
def units(unseeded, generator):
    unseeded.run(bench.ANY_LEVEL, bench.Script().reseed(generator).idle(30))
    return unseeded
