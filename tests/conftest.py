"""Fixtures shared by the tests, and which tests run on which builds."""

import zlib
from pathlib import Path

import pytest

from signet import Device
from signet.backends.sim.simulator import Simulator
from signet.device import capabilities
from signet.flow import sources, toolchain
from signet.flow.builder import Variant
from signet.spec import presets
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA
from verification.support import builds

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
        help="run every known answer on compact, not a seeded sample",
    )
    parser.addoption(
        "--builds",
        choices=("compact", "sample", "all"),
        default="compact",
        help="sample: also some odd builds, and the main tests on the other presets; "
        "all: every test, on every preset and odd build (default: compact)",
    )
    parser.addoption(
        "--only-build",
        type=builds.named,
        metavar="NAME",
        help="give this build, such as tiny+Falcon=1, to every test that takes one",
    )


def pytest_configure(config):
    for marker in (
        "every_preset(sample=False): runs on ML-DSA's presets with --builds all, or also sample",
        "falcon(odd=False): runs on both Falcon presets, or also as odd_builds does",
        "qtesla(odd=False): runs on full, or also as odd_builds does",
        "kernels: runs on compact with Kernels, or also on the odd builds that have them",
        "also_full: an every_preset or falcon test also runs on full, unless --builds is compact",
        "key_cache: runs on compact with KeyCache, and with --builds all on every preset with it",
        "odd_builds: runs on builds.ODD with --builds all, and on builds.SMALL_ODD with sample",
        "extended: is left out if --builds is compact",
        "long: is left out unless --builds is all",
        "needs(*ops): is left out on a build that lacks one of these operations",
    ):
        config.addinivalue_line("markers", marker)


def pytest_generate_tests(metafunc):
    if "build" in metafunc.fixturenames and (chosen := builds_for(metafunc)):
        metafunc.parametrize("build", chosen, ids=lambda b: b.name, indirect=True, scope="session")


def builds_for(metafunc):
    extent = metafunc.config.getoption("--builds")
    marker = metafunc.definition.get_closest_marker
    if only := metafunc.config.getoption("--only-build"):
        return [only]
    odd = {"compact": [], "sample": builds.SMALL_ODD, "all": builds.ODD}[extent]
    if marker("kernels"):
        return [builds.EVERYTHING, *(build for build in odd if build["Kernels"])]
    if marker("odd_builds"):
        return odd
    if qtesla := marker("qtesla"):
        return [presets.FULL, *(odd if qtesla.kwargs.get("odd") else ())]
    full = [presets.FULL] if extent != "compact" and marker("also_full") else []
    if falcon := marker("falcon"):
        return [*presets.FALCON_PRESETS, *full, *(odd if falcon.kwargs.get("odd") else ())]
    if marker("key_cache"):
        return builds.CACHED_PRESETS if extent == "all" else [builds.CACHED]
    if every := marker("every_preset"):
        wide = extent == "all" or (extent == "sample" and every.kwargs.get("sample"))
        return [*presets.ML_DSA_PRESETS, *full] if wide else None
    return None


def pytest_collection_modifyitems(config, items):
    left_out = [item for item in items if not applies(config, item)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def applies(config, item):
    """Whether the test's build has the `op` and `alg` that it takes, and whatever it needs."""
    beyond = item.get_closest_marker("odd_builds") or item.get_closest_marker("extended")
    if beyond and config.getoption("--builds") == "compact":
        return False
    if item.get_closest_marker("long") and config.getoption("--builds") != "all":
        return False
    given = item.callspec.params if hasattr(item, "callspec") else {}
    if "build" not in given:
        return True
    marker = item.get_closest_marker
    usual = (QTESLA if marker("qtesla") else FALCON if marker("falcon") else ML_DSA)[0]
    build, alg = given["build"], given.get("alg", usual)
    ops = [op for needs in item.iter_markers("needs") for op in needs.args]
    ops += [given["op"]] if "op" in given else []
    return alg in build.algorithms and not any(capabilities.lack(build, op, alg) for op in ops)


@pytest.fixture(scope="session")
def build(request):
    return getattr(request, "param", presets.DEFAULT)


@pytest.fixture(scope="session")
def device(build):
    with Device.open(preset=build) as opened:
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


@pytest.fixture(params=ML_DSA, ids=str)
def alg(request):
    return request.param


@pytest.fixture
def seed(request):
    """A number from 1 up that differs between tests, and not between runs."""
    return zlib.crc32(request.node.name.encode()) % 2**30 + 1


@pytest.fixture
def engine(request, build, seed):
    """The engine's bare ports, with strict RAMs, a random initial state and garbage inputs.

    With --builds compact, full is not strict, so that the commands' simulator serves here too.
    """
    strict = build != presets.FULL or request.config.getoption("--builds") != "compact"
    simulator = Simulator(build, Variant(strict=strict), state_seed=seed)
    simulator.set_noise(seed, garbage=True)
    yield simulator
    simulator.close()


@pytest.fixture
def echo_rtl(monkeypatch):
    """Puts the small module in echo/ in the place of the engine."""
    monkeypatch.setattr(sources, "RTL", TESTS / "echo")
