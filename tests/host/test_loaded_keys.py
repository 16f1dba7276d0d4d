"""Signers and verifiers: the Python API of loaded keys."""

import hashlib
import io

import pytest

from signet import BadKeyError, Device, EngineError, InputError, NoKeyError
from signet.backends.sim.binding import Signal
from signet.backends.sim.simulator import Simulator
from signet.spec import presets
from signet.spec.algorithms import ML_DSA_FAMILY
from signet.spec.ports import Op, Status
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, SEED, flip

pytestmark = [pytest.mark.key_cache, pytest.mark.needs(Op.SIGN_LOADED)]

OTHER_SEED = bytes(32)
PK, SK = reference.keys(ML_DSA_44)
SIG = reference.sign(ML_DSA_44, b"")


@pytest.mark.parametrize("alg", ML_DSA_FAMILY, ids=str)
def test_signatures_and_verdicts_match(device, alg):
    pk, sk = reference.keys(alg)
    signed = {msg: reference.sign(alg, msg) for msg in (b"", b"one", bytes(500))}
    for key in (sk, SEED):
        signer = device.load_private_key(alg.name.lower(), key)
        assert {msg: signer.sign(io.BytesIO(msg), rnd=DETERMINISTIC) for msg in signed} == signed
    verifier = device.load_public_key(alg, pk)
    for msg, sig in signed.items():
        assert not verifier.verify(msg + b"!", sig)
        assert not verifier.verify(msg, sig[:-1])
        assert verifier.verify(msg, sig)


def test_every_interface(device):
    msg, context, rnd = b"message", b"context", bytes(range(100, 132))
    formatted = reference.pure(msg, context)
    mu = hashlib.shake_256(hashlib.shake_256(PK).digest(64) + formatted).digest(64)
    sig = reference.sign(ML_DSA_44, msg, context, rnd)
    hashed = device.sign(ML_DSA_44, SK, msg, context, rnd, "SHA2-256")
    signer = device.load_private_key(ML_DSA_44, SK)
    assert signer.sign(msg, context, rnd) == signer.sign_mu(mu, rnd) == sig
    assert signer.sign_internal(formatted, rnd) == sig
    assert signer.sign(msg, context, rnd, "SHA2-256") == hashed
    assert signer.sign(msg) != signer.sign(msg)
    verifier = device.load_public_key(ML_DSA_44, PK)
    assert verifier.verify(msg, sig, context) and verifier.verify(msg, hashed, context, "SHA2-256")
    assert verifier.verify_mu(mu, sig) and verifier.verify_internal(formatted, sig)
    assert not verifier.verify(msg, sig) and not verifier.verify_mu(flip(mu, 0), sig)


def test_cycles_of_the_load_are_apart(device):
    device.verify(ML_DSA_44, PK, b"", SIG)
    whole = device.cycles
    verifier = device.load_public_key(ML_DSA_44, PK)
    assert verifier.load_cycles == device.cycles > 0
    verifier.verify(b"", SIG)
    assert 0 < device.cycles < whole

    device.keygen(ML_DSA_44, SEED)
    expansion = device.cycles
    expanded = device.load_private_key(ML_DSA_44, SK).load_cycles
    assert device.load_private_key(ML_DSA_44, SEED).load_cycles == expansion + expanded


DISPLACEMENTS = {
    "private-key": lambda device: device.load_private_key(ML_DSA_44, OTHER_SEED),
    "public-key": lambda device: device.load_public_key(ML_DSA_44, flip(PK, 0)),
    "verification": lambda device: device.verify(ML_DSA_44, PK, b"", SIG),
    "zeroize": Device.zeroize,
    "unload": lambda device: device.loaded_key.unload(),
}


@pytest.mark.parametrize("displace", DISPLACEMENTS.values(), ids=DISPLACEMENTS)
def test_stale_handle_refuses_to_work(device, displace):
    signer = device.load_private_key(ML_DSA_44, SK)
    assert signer.loaded
    displace(device)
    assert not signer.loaded
    with pytest.raises(NoKeyError, match="ML-DSA-44 key is no longer loaded"):
        signer.sign(b"")

    verifier = device.load_public_key(ML_DSA_44, PK)
    displace(device)
    for sig in (SIG, b""):
        with pytest.raises(NoKeyError):
            verifier.verify(b"", sig)


def test_stale_handle_leaves_the_next_key_alone(device):
    with device.load_private_key(ML_DSA_44, OTHER_SEED) as old:
        new = device.load_private_key(ML_DSA_44, SK)
        with pytest.raises(NoKeyError):
            old.sign(b"")
    assert new.sign(b"", rnd=DETERMINISTIC) == SIG


class Kept(Simulator):
    """Outlives its device, so that a test can ask the engine what it still holds."""

    def close(self):
        pass


@pytest.mark.parametrize("ending", ["with", "zeroize", "close"])
def test_unloading_reaches_the_engine(build, ending):
    engine, exchange = Kept(build), reference.exchange(ML_DSA_44, Op.SIGN_LOADED)
    device = Device(engine, build)
    signer = device.load_private_key(ML_DSA_44, SK)
    exchange.repeat(engine)
    {"with": signer.__exit__, "zeroize": device.zeroize, "close": device.close}[ending]()
    assert engine.execute(*exchange.request()).status == Status.NO_KEY
    assert not signer.loaded


def test_handle_outlives_its_device(build):
    with Device.open(preset=build) as device:
        signer = device.load_private_key(ML_DSA_44, SK)
    signer.unload()
    with pytest.raises(NoKeyError):
        signer.sign(b"")


def test_reset_that_the_host_did_not_ask_for(build, engine):
    signer = Device(engine, build).load_private_key(ML_DSA_44, SK)
    engine.pulse(Signal.RESET)
    with pytest.raises(NoKeyError):
        signer.sign(b"")
    assert not signer.loaded


def test_bad_arguments_and_failed_reads_keep_the_key(device):
    class Broken(io.RawIOBase):
        def read(self, size):
            raise OSError("the disk is gone")

    signer = device.load_private_key(ML_DSA_44, SK)
    for call, error in [
        (lambda: signer.sign(b"", bytes(256)), InputError),
        (lambda: signer.sign(Broken()), OSError),
        (lambda: device.load_private_key(ML_DSA_44, SK[:-1]), BadKeyError),
        (lambda: device.load_public_key(ML_DSA_44, PK[:-1]), BadKeyError),
    ]:
        with pytest.raises(error):
            call()
        assert signer.sign(b"", rnd=DETERMINISTIC) == SIG


def test_key_that_the_engine_refuses_leaves_none(device):
    signer = device.load_private_key(ML_DSA_44, SK)
    with pytest.raises(BadKeyError, match="out of range"):
        device.load_private_key(ML_DSA_44, reference.with_secret_coefficient(ML_DSA_44, 0, 7))
    assert not signer.loaded and device.loaded_key is None


def test_build_without_the_cache_says_so():
    with Device.open(preset=presets.COMPACT) as device:
        for load, key in ((device.load_private_key, SEED), (device.load_public_key, PK)):
            with pytest.raises(EngineError, match=r"no loaded keys \(KeyCache=0\)") as raised:
                load(ML_DSA_44, key)
            assert raised.value.status == Status.BAD_COMMAND
