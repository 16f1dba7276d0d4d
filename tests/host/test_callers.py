"""Whatever a caller's code does or passes, a result is that of the command that asked for it."""

import hashlib
import warnings

import numpy as np
import pytest

import signet
from signet import BusyError, Device, Digest, InputError, WeakPrehashWarning
from signet.backends.soc import frames, link
from signet.backends.soc.transport import SerialTransport
from signet.backends.transport import Packet
from signet.device import prehash
from signet.spec import algorithms
from signet.spec.errors import LinkError
from signet.spec.ports import Command, Op, Status
from verification.support import builds, reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, SEED

ALG = ML_DSA_44
PK, SK = reference.keys(ALG)
MSG = reference.message_with_attempts(ALG, 1)
SIG = reference.sign(ALG, MSG)
FORGED = bytes(len(SIG))


class Stream:
    """Gives its pieces, and calls any of them that is a function."""

    def __init__(self, *pieces):
        self.pieces = list(pieces)

    def read(self, size):
        while self.pieces and callable(self.pieces[0]):
            self.pieces.pop(0)()
        return self.pieces.pop(0) if self.pieces else b""


@pytest.fixture(scope="module", params=["sim", "soc@12000000"])
def any_device(request):
    with Device.open(request.param) as opened:
        yield opened


def fail_with(error):
    def fail():
        raise error

    return fail


def inner_calls(device):
    calls = [
        lambda: device.verify(ALG, PK, MSG, SIG),
        lambda: device.verify(ALG, PK, MSG, SIG[1:]),
        lambda: device.keygen(ALG, SEED),
        lambda: device.sign(ALG, SK, MSG),
        lambda: device.load_public_key(ALG, PK),
        device.zeroize,
        device.close,
    ]
    if hasattr(device, "keep_key"):
        calls += [device.forget_key, lambda: device.keep_key(ALG, SEED)]
    return calls


def refusing(calls):
    def attempt():
        for call in calls:
            with pytest.raises(BusyError):
                call()

    return attempt


def test_a_stream_that_verifies_does_not_make_a_forgery_valid(any_device):
    # On the SoC, the first frame must be full for the command to have begun.
    stream = Stream(bytes(9000), lambda: any_device.verify(ALG, PK, MSG, SIG))
    with pytest.raises(BusyError, match="middle of a command"):
        any_device.verify(ALG, PK, stream, FORGED)
    assert any_device.verify(ALG, PK, MSG, SIG)


def test_refused_inner_calls_leave_the_outer_command_alone(any_device):
    def stream():
        return Stream(MSG[:1], refusing(inner_calls(any_device)), MSG[1:])

    assert any_device.sign(ALG, SK, stream(), rnd=DETERMINISTIC) == SIG
    assert any_device.verify(ALG, PK, stream(), SIG, twice=True)
    assert not any_device.verify(ALG, PK, stream(), FORGED)


def test_a_stream_cannot_unload_the_key_in_use():
    with Device.open(preset=builds.CACHED) as device, device.load_public_key(ALG, PK) as key:
        calls = [key.unload, lambda: key.verify(MSG, SIG), *inner_calls(device)]
        assert not key.verify(Stream(refusing(calls), MSG), FORGED)
        assert key.verify(Stream(refusing(calls), MSG), SIG)


@pytest.mark.parametrize("error", [StopIteration, GeneratorExit, KeyboardInterrupt, OSError])
def test_a_failed_read_is_not_the_end_of_the_message(any_device, error):
    with pytest.raises((error, RuntimeError)):
        any_device.verify(ALG, PK, Stream(MSG, fail_with(error), b"more"), SIG)
    assert not any_device.verify(ALG, PK, MSG, FORGED)


def test_a_failed_read_is_not_the_end_of_a_pre_hashed_message(device):
    with pytest.raises(RuntimeError):
        device.sign(ALG, SK, Stream(MSG, fail_with(StopIteration)), prehash="SHA2-512")


@pytest.mark.parametrize("piece", [None, "", np.zeros(4, np.int64)])
def test_a_read_that_gives_no_bytes_is_named(device, piece):
    with pytest.raises(InputError, match=r"msg\.read"):
        device.verify(ALG, PK, Stream(MSG, piece), SIG)


def test_a_reply_before_the_end_of_the_input_is_no_verdict():
    class Hasty:
        name, baud, now = "the line", 1, float

        def write(self, frame):
            sequence = link.REQUEST.unpack_from(frames.decode(frame.strip(frames.END)))[0]
            self.reply = link.REPLY.pack(sequence, link.Answer.DONE, Status.OK, 0, 0, 0)

        def read(self):
            return frames.encode(self.reply)

    with pytest.raises(LinkError, match="before it had all of the input"):
        SerialTransport(Hasty()).execute(Command(Op.VERIFY, 0), Packet(b"", [bytes(9000)]))


CALLS = {
    "sk": (SK, lambda dev, value: dev.sign(ALG, value, MSG, rnd=DETERMINISTIC)),
    "seed": (SEED, lambda dev, value: dev.keygen(ALG, value)),
    "rnd": (DETERMINISTIC, lambda dev, value: dev.sign(ALG, SK, MSG, rnd=value)),
    "context": (b"context", lambda dev, value: dev.sign(ALG, SK, MSG, value, DETERMINISTIC)),
    "mu": (bytes(range(64)), lambda dev, value: dev.sign_mu(ALG, SK, value, DETERMINISTIC)),
    "pk": (PK, lambda dev, value: dev.verify(ALG, value, MSG, SIG)),
    "sig": (SIG, lambda dev, value: dev.verify(ALG, PK, MSG, value)),
    "verify": (PK, lambda dev, value: dev.sign(ALG, SK, MSG, rnd=DETERMINISTIC, verify=value)),
}


@pytest.mark.parametrize("name", CALLS)
def test_any_buffer_of_bytes_will_do_and_other_types_are_named(device, name):
    value, call = CALLS[name]
    narrow = np.frombuffer(value, np.uint8)
    for same in (bytearray(value), memoryview(value), narrow, narrow.repeat(2)[::2]):
        assert call(device, same) == call(device, value)
    for wrong in (narrow.astype(np.int64), narrow.astype(float), value.hex(), list(value), 32):
        with pytest.raises(TypeError, match=rf"\b{name} must be bytes") as error:
            call(device, wrong)
        assert isinstance(error.value, InputError)


def test_wide_integers_are_no_private_key(device):
    for wide in (np.arange(32), np.arange(len(SK))):
        with pytest.raises(InputError, match="sk must be bytes, not ndarray of type int64"):
            device.public_key(ALG, wide)


@pytest.mark.parametrize("name", ["device", "params", "trace"])
def test_open_names_an_argument_of_the_wrong_type(name):
    with pytest.raises(InputError, match=f"^{name} must be"):
        Device.open(**{name: 5})


def test_a_digest_gives_the_signature_of_its_message(device):
    digest = Digest(hashlib.sha512(MSG).digest())
    sig = device.sign(ALG, SK, MSG, b"c", DETERMINISTIC, "SHA2-512")
    assert device.sign(ALG, SK, digest, b"c", DETERMINISTIC, "SHA2-512", verify=PK) == sig
    assert device.verify(ALG, PK, digest, sig, b"c", "SHA2-512", twice=True)
    assert not device.verify(ALG, PK, digest.value, sig, b"c", "SHA2-512")
    with pytest.raises(InputError, match="SHA2-384 digest is 48 bytes, not 64"):
        device.verify(ALG, PK, digest, sig, b"c", "SHA2-384")
    with pytest.raises(InputError, match="needs prehash"):
        device.sign(ALG, SK, digest)


@pytest.mark.parametrize(
    ("level", "weak"),
    [
        ("ML-DSA-44", "SHA2-224 SHA2-512/224 SHA3-224"),
        ("ML-DSA-65", "SHA2-224 SHA2-256 SHA2-512/224 SHA2-512/256 SHA3-224 SHA3-256 SHAKE-128"),
        (
            "ML-DSA-87",
            " ".join(each.name for each in prehash.PREHASHES if each.oid_arc not in (3, 10, 12)),
        ),
    ],
)
def test_a_weak_pre_hash_draws_a_warning(device, level, weak):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", WeakPrehashWarning)
        for each in prehash.PREHASHES:
            device.verify(level, b"", MSG, b"", prehash=each.name)
    assert [str(each.message).split()[0] for each in caught] == weak.split()


def test_other_tools_spellings():
    hashes = {"SHA-256": "SHA2-256", "sha512": "SHA2-512", "SHA-512/256": "SHA2-512/256"}
    hashes |= {"sha512-224": "SHA2-512/224", "sha3_384": "SHA3-384", "SHAKE128": "SHAKE-128"}
    assert {name: prehash.lookup(name).name for name in hashes} == hashes
    algs = {"mldsa44": "ML-DSA-44", "ML_DSA_87": "ML-DSA-87", "falcon1024": "Falcon-1024"}
    assert {name: algorithms.lookup(name).name for name in algs} == algs
    with pytest.raises(signet.InputError, match="unknown pre-hash"):
        prehash.lookup("SHA-3")
