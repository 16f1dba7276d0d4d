"""Known answers on legal combinations of parameters that no preset has."""

import pytest

from signet import BadKeyError, Device, EngineError
from signet.device import protocol
from signet.measure.known_answers import cases
from signet.measure.known_answers import vectors as vector_files
from signet.pki import keys
from signet.spec.algorithms import ML_DSA_FAMILY
from signet.spec.ports import Op, Status
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, SEED, flip

pytestmark = pytest.mark.odd_builds


@pytest.fixture
def device(build, engine):
    """On the strict simulator, so that each build is compiled once."""
    return Device(engine, build)


@pytest.mark.parametrize("alg", ML_DSA_FAMILY, ids=str)
def test_every_operation_with_and_without_stalls(build, engine, seed, alg):
    for attempts, stalls in ((1, 0), (4, 0), (3, 0.4)):
        engine.set_noise(seed, input_stalls=stalls, output_stalls=stalls, garbage=True)
        attempts = min(attempts, build["MaxAttempts"])
        msg = reference.message_with_attempts(alg, attempts)
        for op in reference.ops_of(build):
            exchange = reference.exchange(alg, op, msg)
            signs = op in (Op.SIGN, Op.SIGN_FROM_SEED, Op.SIGN_LOADED)
            assert exchange.run(engine).attempts == (attempts if signs else 0)
            if op in reference.LOADED_BY:
                exchange.repeat(engine)


@pytest.mark.needs(Op.VERIFY)
def test_changed_signature_is_invalid(device, alg):
    pk, sig = reference.keys(alg)[0], reference.sign(alg, b"")
    for offset in (0, 1000, -1):
        assert not device.verify(alg, pk, b"", flip(sig, offset))


@pytest.mark.needs(Op.VERIFY)
def test_verification_with_external_mu(build, device, alg):
    pk, sig = reference.keys(alg)[0], reference.sign(alg, b"")
    mu = reference.scheme(alg).prehash_external_mu(pk, b"")
    assert device.verify_mu(alg, pk, mu, sig)
    if build.loads_keys:
        assert device.load_public_key(alg, pk).verify_mu(mu, sig)


def test_edge_cases(build, device, vectors):
    path = vectors / "mldsa-edge.jsonl.gz"
    known = [case for case in vector_files.read(path) if cases.plan(case, build).checks]
    known = [case for case in known if case.value("attempts", int, 0) <= build["MaxAttempts"]]
    assert known
    assert {case.name: cause for case in known if (cause := cases.failure(case, device))} == {}


def test_commands_that_it_lacks(build, engine):
    reference.assert_refuses_what_it_lacks(build, engine)


@pytest.mark.needs(Op.SIGN)
def test_second_attempt_is_made_only_if_allowed(build, engine):
    message = protocol.external_message(reference.message_with_attempts(ML_DSA_44, 2), b"", None)
    reply = engine.execute(*protocol.sign(ML_DSA_44, SEED, DETERMINISTIC, message))
    expected = (Status.ATTEMPT_LIMIT, 1) if build["MaxAttempts"] == 1 else (Status.OK, 2)
    assert (reply.status, reply.attempts) == expected


@pytest.mark.needs(Op.CHECK_KEY)
def test_key_with_seed_and_expansion_is_checked(device):
    pk, sk = reference.keys(ML_DSA_44)
    assert keys.PrivateKey(ML_DSA_44, SEED, sk).check(device).raw == pk
    # Only the seed can show that K is wrong.
    with pytest.raises(BadKeyError, match="its seed does not give"):
        keys.PrivateKey(ML_DSA_44, SEED, flip(sk, 40)).check(device)


@pytest.mark.needs(Op.SIGN_LOADED)
def test_loading_a_seed_needs_key_generation(build, device):
    if "keygen" in build.operations:
        signer = device.load_private_key(ML_DSA_44, SEED)
        assert signer.sign(b"", rnd=DETERMINISTIC) == reference.sign(ML_DSA_44, b"")
    else:
        with pytest.raises(EngineError, match="loads only expanded keys"):
            device.load_private_key(ML_DSA_44, SEED)
