"""The Python API on the engine, against dilithium-py and cryptography."""

import hashlib
import io
import random
import signal
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import mldsa

from signet import BadKeyError, Device, InputError, SignetError
from signet.spec.ports import UNITS, Op
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, SEED, flip

pytestmark = [pytest.mark.every_preset, pytest.mark.needs(Op.KEYGEN, Op.SIGN)]

# Name: the last arc of NIST's OID, and another library's hash function.
PREHASHES = {
    "SHA2-256": (1, hashes.SHA256()),
    "SHA2-384": (2, hashes.SHA384()),
    "SHA2-512": (3, hashes.SHA512()),
    "SHA2-224": (4, hashes.SHA224()),
    "SHA2-512/224": (5, hashes.SHA512_224()),
    "SHA2-512/256": (6, hashes.SHA512_256()),
    "SHA3-224": (7, hashes.SHA3_224()),
    "SHA3-256": (8, hashes.SHA3_256()),
    "SHA3-384": (9, hashes.SHA3_384()),
    "SHA3-512": (10, hashes.SHA3_512()),
    "SHAKE-128": (11, hashes.SHAKE128(32)),
    "SHAKE-256": (12, hashes.SHAKE256(64)),
}


class Reader:
    """A file of zeros that is made as it is read, and may fail part-way."""

    def __init__(self, size, at_end=lambda: None):
        self.left, self.at_end = size, at_end

    def read(self, size):
        if self.left == 0:
            self.at_end()
        size = min(size, self.left)
        self.left -= size
        return bytes(size)


def assert_usable(device):
    msg = reference.message_with_attempts(ML_DSA_44, 2)
    assert device.sign(ML_DSA_44, SEED, msg, rnd=DETERMINISTIC) == reference.sign(ML_DSA_44, msg)


def test_keys_match(device, alg, seed):
    draw = random.Random(seed).randbytes
    for key_seed in (bytes(32), b"\xff" * 32, *(draw(32) for _ in range(10))):
        pk, sk = reference.keys(alg, key_seed)
        assert device.keygen(alg, key_seed) == (pk, sk)
        assert device.public_key(alg, sk) == pk
    assert device.public_key(alg, key_seed) == pk


def test_signatures_and_attempts_match(device, alg, seed):
    draw = random.Random(seed).randbytes
    for number in range(8):
        key_seed, msg = draw(32), draw(40)
        pk, sk = reference.keys(alg, key_seed)
        expected, attempts = reference.sign_counting(alg, sk, msg)
        assert device.sign(alg, (sk, key_seed)[number % 2], msg, rnd=DETERMINISTIC) == expected
        assert device.attempts == attempts
        assert device.verify(alg, pk, msg, expected)
        assert device.attempts == 0


def test_every_interface_gives_one_signature(device, alg):
    pk, sk = reference.keys(alg)
    msg, context, rnd = b"one message", b"one context", bytes(range(100, 132))
    formatted = reference.pure(msg, context)
    mu = reference.scheme(alg).prehash_external_mu(pk, msg, context)
    sig = reference.sign(alg, msg, context, rnd)
    for key in (sk, SEED):
        assert device.sign(alg, key, msg, context, rnd) == sig
        assert device.sign_internal(alg, key, formatted, rnd) == sig
        assert device.sign_mu(alg, key, mu, rnd) == sig
    assert device.verify(alg, pk, msg, sig, context)
    assert device.verify_internal(alg, pk, formatted, sig)
    assert device.verify_mu(alg, pk, mu, sig)
    assert not device.verify(alg, pk, msg, sig)
    assert not device.verify_internal(alg, pk, msg, sig)
    assert not device.verify_mu(alg, pk, flip(mu, -1), sig)


def test_signatures_pass_both_ways_with_cryptography(device, alg):
    theirs = getattr(mldsa, alg.name.replace("-", "") + "PrivateKey").from_seed_bytes(SEED)
    pk, sk = device.keygen(alg, SEED)
    assert pk == theirs.public_key().public_bytes_raw()
    theirs.public_key().verify(device.sign(alg, sk, b"ours", b"context"), b"ours", b"context")
    assert device.verify(alg, pk, b"theirs", theirs.sign(b"theirs", b"context"), b"context")


def test_seeds_and_signatures_are_fresh_by_default(device):
    assert device.keygen(ML_DSA_44) != device.keygen(ML_DSA_44)
    assert device.sign(ML_DSA_44, SEED, b"same") != device.sign(ML_DSA_44, SEED, b"same")


@pytest.mark.parametrize("name", PREHASHES)
@pytest.mark.parametrize(("msg", "context"), [(b"", b""), (b"m" * 70_000, b"c" * 255)], ids=len)
def test_prehash(device, name, msg, context):
    arc, function = PREHASHES[name]
    digest = hashes.Hash(function)
    digest.update(msg)
    oid = bytes([6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, arc])
    formatted = bytes([1, len(context)]) + context + oid + digest.finalize()
    pk, sk = reference.keys(ML_DSA_44)
    sig = device.sign(ML_DSA_44, sk, io.BytesIO(msg), context, DETERMINISTIC, prehash=name)
    assert sig == reference.sign_internal(ML_DSA_44, formatted)
    assert device.verify(ML_DSA_44, pk, msg, sig, context, prehash=name.lower())
    assert not device.verify(ML_DSA_44, pk, b"", sig, context)


@pytest.mark.parametrize("msg", [b"", io.BytesIO()], ids=["bytes", "file"])
def test_empty_message(device, alg, msg):
    pk, sk = reference.keys(alg)
    pure, internal = reference.sign(alg, b""), reference.sign_internal(alg, b"")
    assert device.sign(alg, sk, msg, rnd=DETERMINISTIC) == pure
    assert device.sign_internal(alg, SEED, msg, DETERMINISTIC) == internal
    assert device.verify(alg, pk, msg, pure)
    assert device.verify_internal(alg, pk, msg, internal)


def test_large_message_streams_in_constant_memory(device):
    size = 2_000_003
    pk, sk = reference.keys(ML_DSA_44)
    tracemalloc.start()
    try:
        sig = device.sign(ML_DSA_44, sk, Reader(size), rnd=DETERMINISTIC)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size / 4
    tr = hashlib.shake_256(pk).digest(64)
    mu = hashlib.shake_256(tr + reference.pure(bytes(size))).digest(64)
    assert sig == device.sign_mu(ML_DSA_44, sk, mu, DETERMINISTIC)
    assert reference.scheme(ML_DSA_44).verify(pk, bytes(size), sig)


def test_short_reads_change_neither_result_nor_cycles(device):
    class Dribble(io.BytesIO):
        def read(self, size):
            return super().read(1 + self.tell() % 11)

    msg = bytes(range(256)) * 3
    pk, sig = reference.keys(ML_DSA_44)[0], reference.sign(ML_DSA_44, msg, b"abc")
    assert device.verify(ML_DSA_44, pk, memoryview(msg), bytearray(sig), b"abc")
    cycles = device.cycles
    assert device.verify(ML_DSA_44, pk, Dribble(msg), sig, b"abc")
    assert device.cycles == cycles


@pytest.mark.parametrize("length", [256, 257])
def test_long_context_is_refused(device, length):
    pk, sk = reference.keys(ML_DSA_44)
    with pytest.raises(InputError, match=f"context is {length} bytes"):
        device.sign(ML_DSA_44, sk, b"", bytes(length))
    with pytest.raises(InputError, match=f"context is {length} bytes"):
        device.verify(ML_DSA_44, pk, b"", reference.sign(ML_DSA_44, b""), bytes(length))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda dev: dev.keygen("ML-DSA-66"), "unknown algorithm 'ML-DSA-66'"),
        (lambda dev: dev.keygen("ml-dsa-44", b""), "seed must be 32 bytes, not 0"),
        (lambda dev: dev.keygen("ML-DSA-44", bytes(33)), "seed must be 32 bytes, not 33"),
        (lambda dev: dev.sign("ML-DSA-44", SEED, b"", rnd=b""), "rnd must be 32 bytes"),
        (lambda dev: dev.sign("ML-DSA-44", bytes(2559), b""), "is 2560 bytes"),
        (lambda dev: dev.sign("ML-DSA-44", SEED, "text"), "not str"),
        (lambda dev: dev.sign("ML-DSA-44", SEED, io.StringIO()), "not StringIO"),
        (lambda dev: dev.sign("ML-DSA-44", SEED, b"", prehash="MD5"), "unknown pre-hash"),
        (lambda dev: dev.sign_mu("ML-DSA-44", SEED, bytes(63)), "mu must be 64 bytes"),
        (lambda dev: dev.public_key("ML-DSA-65", bytes(2560)), "is 4032 bytes"),
        (lambda dev: Device.open("elsewhere"), "unknown device"),
        (lambda dev: Device.open(preset="huge"), "unknown preset"),
        (lambda dev: Device.open(params={"Tiles": 2}), "unknown parameter 'Tiles'"),
        (lambda dev: Device.open(params={"Lanes": "4"}), "Lanes must be an integer"),
        (lambda dev: Device.open(params={"Lanes": 3}), "Lanes must be 2, 4 or 8"),
    ],
)
def test_bad_argument(device, call, cause):
    with pytest.raises(InputError, match=cause):
        call(device)


def test_key_or_signature_of_another_length_is_invalid(device, alg):
    pk, sig = reference.keys(alg)[0], reference.sign(alg, b"")
    assert device.verify(alg, pk, b"", sig)
    for wrong in (b"", sig[:-1], sig + b"\0", sig + bytes(8)):
        assert device.verify(alg, pk, b"", wrong) is False
    for wrong in (b"", pk[:-1], pk + b"\0"):
        assert device.verify(alg, wrong, b"", sig) is False
    assert device.cycles == 0


def test_inconsistent_private_key(device, alg):
    sk = reference.keys(alg)[1]
    t0 = reference.t0_offset(alg)
    for offset in (0, reference.TR_OFFSET, reference.s1_offset(alg) - 1, t0, t0 + 1000, -1):
        with pytest.raises(BadKeyError):
            device.public_key(alg, flip(sk, offset))
    # Nothing else depends on K.
    assert device.public_key(alg, flip(sk, 40)) == reference.keys(alg)[0]


def test_counters(device):
    device.sign(ML_DSA_44, SEED, b"")
    assert tuple(device.busy) == UNITS
    assert all(0 < busy <= device.cycles for busy in device.busy.values())
    assert device.wipe_cycles > 0


def test_usable_after_a_read_error(device):
    def fail():
        raise OSError("the disk is gone")

    with pytest.raises(OSError, match="the disk is gone"):
        device.sign(ML_DSA_44, SEED, Reader(100_000, fail))
    assert device.cycles == 0
    assert_usable(device)


def test_usable_after_ctrl_c_while_the_clock_runs(device):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            device.sign(ML_DSA_44, SEED, Reader(10**12))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert_usable(device)


def test_threads_may_share_a_device(device):
    seeds = [bytes([number]) * 32 for number in range(6)]
    with ThreadPoolExecutor(3) as pool:
        pairs = list(pool.map(lambda seed: device.keygen(ML_DSA_44, seed), seeds))
    assert pairs == [reference.keys(ML_DSA_44, seed) for seed in seeds]


def test_closed_device_refuses_work():
    with Device.open() as device:
        pass
    device.close()
    with pytest.raises(SignetError, match="closed"):
        device.keygen(ML_DSA_44)
