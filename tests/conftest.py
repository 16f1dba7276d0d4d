"""Fixtures shared by the tests."""

import zlib
from pathlib import Path

import pytest

from signet import Device, presets, sources, toolchain
from signet.algorithms import ALGORITHMS
from signet.sim.build import Variant
from signet.sim.simulator import Simulator

TESTS = Path(__file__).resolve().parent


def pytest_addoption(parser):
    parser.addoption(
        "--vectors",
        type=Path,
        default=TESTS.parent.parent / "shared" / "vectors",
        metavar="DIR",
        help="the folder of known-answer files (default: ../shared/vectors)",
    )
    parser.addoption(
        "--all-vectors",
        action="store_true",
        help="run every known answer, not a seeded sample",
    )


@pytest.fixture(scope="session")
def device():
    with Device.open() as opened:
        yield opened


@pytest.fixture(scope="session")
def vectors(request):
    folder = request.config.getoption("--vectors")
    if not folder.is_dir():
        pytest.skip(f"the public vectors are not in {folder}")
    return folder.resolve()


@pytest.fixture(scope="session")
def openssl():
    return toolchain.OPENSSL.find("openssl")


@pytest.fixture(params=ALGORITHMS, ids=str)
def alg(request):
    return request.param


@pytest.fixture
def seed(request):
    """A number from 1 up that differs between tests, and not between runs."""
    return zlib.crc32(request.node.name.encode()) % 2**30 + 1


@pytest.fixture
def engine(seed):
    """The engine's bare ports, with strict RAMs, a random initial state and garbage inputs."""
    simulator = Simulator(presets.DEFAULT, Variant(strict=True), state_seed=seed)
    simulator.set_noise(seed, garbage=True)
    yield simulator
    simulator.close()


@pytest.fixture
def echo_rtl(monkeypatch):
    """Puts the small module in echo/ in the place of the engine."""
    monkeypatch.setattr(sources, "RTL", TESTS / "echo")
