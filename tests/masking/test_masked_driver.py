"""The C driver, the entropy register and the key port, on a masked peripheral."""

import ctypes
import os

import pytest

from signet.spec import presets
from signet.spec.algorithms import SHARED_CODES
from verification.support import peripheral, reference
from verification.support.peripheral import Buffer, Driver, Result, Source, key, options
from verification.support.reference import ML_DSA_44, SEED
from verification.support.shares import joined_key, shared_seed

pytestmark = pytest.mark.extended

RND = bytes(range(100, 132))


@peripheral.Entropy
def fresh(_user, words):
    ctypes.memmove(words, os.urandom(16), 16)
    return 0


@pytest.fixture
def driver(seed):
    driver = Driver(peripheral.library(build=presets.MASKED.name), seed, stall_percent=20)
    driver.dev.entropy = fresh
    return driver


def sign(driver, alg, private):
    sig = Buffer(alg.signature_bytes)
    result = driver.sign_in_shares(private, options(context=b"c"), RND, b"ab", 2, sig)
    return bytes(sig) if result == Result.OK else result


def test_keys_in_shares(driver, alg):
    public, private = reference.keys(alg)
    pk, sk = Buffer(len(public)), Buffer(driver.library.signet_shared_key_bytes(alg.code))
    assert driver.keygen_in_shares(alg.code, pk, sk, shared_seed()) == Result.OK
    assert (bytes(pk), joined_key(alg, bytes(sk))) == (public, private)
    for shares in (bytes(sk), shared_seed()):
        assert sign(driver, alg, key(alg, shares)) == reference.sign(alg, b"ab", b"c", RND)
    assert sign(driver, alg, key(alg, private)) == Result.BAD_KEY


def test_key_port_takes_two_shares(driver, alg):
    stored, shares, pk = key(alg, source=Source.STORED), shared_seed(), Buffer(alg.public_key_bytes)
    driver.model.store_share(0, shares[:32], SHARED_CODES[alg], 0)
    assert sign(driver, alg, stored) == Result.NO_KEY
    driver.model.store_share(1, shares[64:], SHARED_CODES[alg], 0)
    assert driver.keygen_in_shares(alg.code, pk, None, None) == Result.OK
    assert bytes(pk) == reference.keys(alg)[0]
    assert sign(driver, alg, stored) == reference.sign(alg, b"ab", b"c", RND)
    # Share 0 alone must not serve as a plain seed, nor a new one with the old share 1.
    assert driver.public_key(stored, pk) == Result.NO_KEY
    driver.model.store_share(0, shares[:32], SHARED_CODES[alg], 0)
    assert sign(driver, alg, stored) == Result.NO_KEY


def test_key_port_takes_a_plain_seed_and_locks(driver):
    stored, pk = key(ML_DSA_44, source=Source.STORED), Buffer(ML_DSA_44.public_key_bytes)
    driver.model.store_key(SEED, ML_DSA_44.code, 1)
    driver.model.store_key(bytes(32), ML_DSA_44.code, 0)
    assert driver.public_key(stored, pk) == Result.OK
    assert bytes(pk) == reference.keys(ML_DSA_44)[0]


def test_self_test_draws_entropy_for_each_command(driver):
    assert driver.self_test() == Result.OK


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (peripheral.Entropy(), Result.NO_ENTROPY),
        (peripheral.Entropy(lambda _user, words: 1), Result.RANDOM),
        (
            peripheral.Entropy(lambda _user, words: ctypes.memset(words, 7, 16) * 0),
            Result.STUCK_ENTROPY,
        ),
    ],
)
def test_nothing_is_signed_without_entropy(driver, source, result):
    driver.dev.entropy = source
    assert sign(driver, ML_DSA_44, key(ML_DSA_44, shared_seed())) == result
