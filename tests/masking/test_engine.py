"""What only a masked engine has: keys in shares, and its need for entropy."""

import pytest

from signet import BadKeyError, Device, EngineError, InputError
from signet.backends.sim.binding import Entropy, Signal
from signet.backends.sim.simulator import Burst
from signet.device import protocol
from signet.spec import presets
from signet.spec.ports import Op, Status
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, PLAIN_OPS
from verification.support.shares import joined_key, shared_key, shared_seed

pytestmark = pytest.mark.extended


@pytest.fixture(scope="session")
def build():
    return presets.MASKED


@pytest.fixture
def device(build, engine):
    return Device(engine, build)


@pytest.mark.parametrize("stalls", [0, 0.4])
def test_keys_in_shares_give_the_plain_answers(device, engine, seed, alg, stalls):
    engine.set_noise(seed, input_stalls=stalls, output_stalls=stalls, garbage=True)
    (pk, sk), msg = reference.keys(alg), reference.message_with_attempts(alg, 3)
    (public, made), (_, again) = (device.keygen(alg, shared_seed()) for _ in range(2))
    assert public == pk and made != again and made[: len(sk)] != sk
    assert joined_key(alg, made) == sk
    for key in (made, shared_key(alg, sk), shared_seed()):
        assert device.sign(alg, key, msg, rnd=DETERMINISTIC) == reference.sign(alg, msg)


def test_time_does_not_depend_on_the_masks(device, alg):
    cycles = set()
    for _ in range(3):
        device.sign(alg, shared_seed(), b"", rnd=DETERMINISTIC)
        cycles.add(device.cycles)
    assert len(cycles) == 1


def test_shares_of_a_bad_key_are_refused(device, alg):
    bad = reference.with_secret_coefficient(alg, 300, 2 * alg.eta + 1)
    with pytest.raises(BadKeyError):
        device.sign(alg, shared_key(alg, bad), b"")
    with pytest.raises(InputError, match="not from a key in shares"):
        device.public_key(alg, shared_key(alg, reference.keys(alg)[1]))


@pytest.mark.parametrize(
    ("beats", "last_bytes", "status"),
    [
        (4, 8, Status.INPUT_SHORT),
        (11, 8, Status.INPUT_SHORT),
        (12, 7, Status.INPUT_SHORT),
        (12, 8, Status.OK),
        (13, 0, Status.OK),
        (12, 9, Status.INPUT_LONG),
        (13, 1, Status.INPUT_LONG),
        (20, 8, Status.INPUT_LONG),
    ],
)
def test_length_of_a_seed_in_shares(engine, beats, last_bytes, status):
    command = protocol.keygen(ML_DSA_44, shared_seed()).command
    assert engine.execute_bursts(command, [Burst(bytes(8 * beats), last_bytes)]).status == status


@pytest.mark.parametrize("op", PLAIN_OPS, ids=reference.name)
@pytest.mark.parametrize(
    ("source", "status"), [(Entropy.NONE, Status.NO_ENTROPY), (Entropy.STUCK, Status.STUCK_ENTROPY)]
)
def test_only_verification_runs_without_entropy(engine, op, source, status):
    exchange = reference.exchange(ML_DSA_44, op)
    engine.set_entropy(source)
    engine.pulse(Signal.ZEROIZE)
    reply = engine.execute(*exchange.request())
    assert (reply.status, reply.output) == (Status.OK if op == Op.VERIFY else status, b"")
    engine.set_entropy(Entropy.SYSTEM)
    engine.pulse(Signal.NONE, 4)
    exchange.run(engine)


def test_entropy_serves_one_command(device, engine):
    engine.wait_ready()
    engine.set_entropy(Entropy.NONE)
    device.keygen(ML_DSA_44)
    with pytest.raises(EngineError, match="no fresh entropy"):
        device.keygen(ML_DSA_44)


def test_other_builds_say_that_they_take_no_shares():
    with Device.open() as plain, pytest.raises(EngineError, match="no keys in shares"):
        plain.keygen(ML_DSA_44, shared_seed())
