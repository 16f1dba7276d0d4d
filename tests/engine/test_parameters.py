"""Presets and custom builds: what follows from their parameters, and which are refused."""

import pytest

from signet import Device, InputError
from signet.flow import elaboration
from signet.spec import presets
from signet.spec.algorithms import FALCON, ML_DSA, ML_DSA_FAMILY, QTESLA
from signet.spec.parameters import PARAMETERS, SWITCH
from tests.command_line import refuse, succeed
from verification.support import builds

EVERY_OPERATION = ("keygen", "sign", "verify")


@pytest.mark.parametrize(
    ("name", "cores", "multipliers", "operations", "algorithms"),
    [
        ("compact", 2, 6, EVERY_OPERATION, ML_DSA_FAMILY),
        ("FAST", 6, 40, EVERY_OPERATION, ML_DSA_FAMILY),
        ("tiny", 1, 4, EVERY_OPERATION, ML_DSA),
        ("nano", 1, 1, EVERY_OPERATION, ML_DSA),
        ("verify-nano", 1, 1, ("verify",), ML_DSA),
        ("Verify-Fast", 5, 40, ("verify",), ML_DSA),
        ("verify-tiny", 1, 3, ("verify",), ML_DSA),
        ("falcon-fast", 1, 16, (), FALCON),
        ("falcon-tiny", 1, 3, (), FALCON),
        ("full", 2, 12, EVERY_OPERATION, ML_DSA_FAMILY + FALCON + QTESLA),
    ],
)
def test_what_a_preset_has(name, cores, multipliers, operations, algorithms):
    preset = presets.lookup(name)
    assert (preset.keccak_cores, preset.multipliers) == (cores, multipliers)
    assert (preset.operations, preset.algorithms) == (operations, algorithms)
    for alg in set(algorithms) & {*ML_DSA, *FALCON, *QTESLA}:
        limits = preset.limits.cycles[alg.name]._asdict()
        assert tuple(op for op, limit in limits.items() if limit) == preset.operations_of(alg)


def test_custom_build_has_its_own_name_and_no_limits():
    custom = presets.TINY.with_parameters({"keycache": True, "NttStages": 1, "Lanes": 2})
    assert custom.name == "tiny+NttStages=1+KeyCache=1"
    assert (custom.limits, custom.multipliers, custom["MaxDsps"]) == (None, 3, 4)
    assert presets.TINY.with_parameters({"MaxDsps": 4}) is presets.TINY


def test_odd_builds_cover_every_value():
    def values(name):
        return {build[name] for build in builds.ODD}

    assert values("Lanes") == {2, 4, 8}
    assert values("NttStages") == {1, 2, 4, 8}
    assert values("MacMultipliers") == {0, 1, 2, 4, 8}
    assert values("MatrixCores") == {0, 1, 2, 4, 8}
    assert {build["Overlap"] for build in builds.ODD if build.loads_keys} == {0, 1, 2}
    assert {build["Overlap"] for build in builds.ODD if not build["MatrixCores"]} == {0, 1}
    for switch in (each.name for each in PARAMETERS if each.values == SWITCH):
        assert values(switch) == {0, 1}
    with_falcon = [build for build in builds.ODD if build["Falcon"]]
    for name in ("Lanes", "NttStages", "Overlap", "KeyCache"):
        assert {build[name] for build in with_falcon} == values(name)
    assert {build["MacMultipliers"] for build in with_falcon} >= {0, 1, 2, 4}
    assert min(build.multipliers for build in builds.ODD) == min(values("MaxAttempts")) == 1


ILLEGAL = {
    "Lanes=3": "Lanes must be",
    "Lanes=0": "Lanes must be",
    "Lanes=-2": "Lanes must be",
    "Lanes=4": "MacMultipliers must be",
    "NttStages=0": "NttStages must be",
    "NttStages=3": "NttStages must be",
    "MatrixCores=3": "MatrixCores must be",
    "MatrixCores=1000": "MatrixCores must be",
    "MatrixCores=0 Overlap=2": "Overlap must be 0 or 1 when",
    "InPlace=1 Folded=1": "only one of InPlace and Folded",
    "Serial=1 MatrixCores=0 Overlap=0": "Serial needs Lanes 2, NttStages 1 or 2",
    "Serial=1 NttStages=1 MacMultipliers=0": "Serial needs MatrixCores, Overlap and QTesla",
    "LutSlots=65": "LutSlots must be from 0 to 64",
    "MaxDsps=5": "MaxDsps must be at least",
    "Overlap=3": "Overlap must be 0, 1 or 2",
    "Round3=2": "Round3 must be 0 or 1",
    "Falcon=2": "Falcon must be 0 or 1",
    "KeyGen=0 Sign=0 Verify=0": "one of KeyGen, Sign, Verify and Falcon",
    "KeyGen=0 Sign=0 Verify=0 Falcon=1 Kernels=1": "Kernels needs",
    "QTesla=2": "QTesla must be 0 or 1",
    "Sign=0 QTesla=1": "QTesla needs Sign",
    "Sign=0 Verify=0 KeyCache=1": "KeyCache needs",
    "Masked=1": "Masked needs Round3",
    "Masked=1 Round3=0 Overlap=0": "Masked needs Sign, Lanes 2",
    "MaxAttempts=0": "MaxAttempts must be",
    "MaxAttempts=9361": "MaxAttempts must be",
}


@pytest.mark.parametrize("settings", ILLEGAL)
@pytest.mark.parametrize("command", ["keygen --key key.pem", "export --out core"])
def test_illegal_build_is_refused_in_the_rtls_words(tmp_path, command, settings):
    options = [f"--param={setting}" for setting in settings.split()]
    refuse(tmp_path, command, *options, cause=ILLEGAL[settings])


@pytest.mark.parametrize("settings", ["MaxDsps=6", "MaxAttempts=1", "MaxAttempts=9360"])
def test_value_at_the_edge_is_legal(settings):
    elaboration.check(presets.COMPACT.with_parameters(builds.parse(settings)))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--param Tiles=2", "unknown parameter 'Tiles': choose from Lanes, NttStages"),
        ("--param Lanes", "must be NAME=VALUE"),
        ("--param Lanes=", "Lanes must be an integer, not ''"),
        ("--param Lanes=two", "Lanes must be an integer, not 'two'"),
        ("--param Lanes=2.0", "Lanes must be an integer"),
        ("--param Lanes=4294967298", "must fit in 32 bits"),
        ("--param Lanes=2 --param lanes=4", "Lanes two values, 2 and 4"),
    ],
)
def test_mistyped_parameter(tmp_path, words, cause):
    refuse(tmp_path, f"export --out core {words}", cause=cause)


def test_parameters_are_read_as_users_type_them(tmp_path):
    result = succeed(tmp_path, "export --out core --preset Tiny --param", " keycache = 1\r")
    assert "tiny+KeyCache=1" in result.out
    top = next(tmp_path.rglob("signet_engine.sv")).read_text()
    assert "KeyCache = 1" in top and "MaxDsps = 4" in top


def test_value_that_is_not_an_integer():
    with pytest.raises(InputError, match="Lanes must be an integer"):
        presets.COMPACT.with_parameters({"Lanes": 2.0})


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("keygen --key new", "status 3: verify-tiny has no key generation (KeyGen=0)"),
        ("sign --key seed --alg ML-DSA-44 seed", "status 3: verify-tiny has no signing (Sign=0)"),
        ("pubkey --key key --alg ML-DSA-44 --pub new", "no operation on private keys"),
        ("verify --pub pub --alg Dilithium2 --sig sig seed", "no round-3.1 Dilithium (Round3=0)"),
    ],
)
def test_command_that_a_build_lacks(tmp_path, verify_tiny, words, cause):
    for name, size in {"seed": 32, "key": 2560, "pub": 1312, "sig": 2420}.items():
        (tmp_path / name).write_bytes(bytes(size))
    refuse(tmp_path, f"{words} --preset verify-tiny", cause=cause)


@pytest.fixture(scope="module")
def verify_tiny():
    """Compiles it beforehand, so that a refusal is a command's only line."""
    Device.open(preset="verify-tiny").close()
