"""Verifying after signing, the pairwise test, verifying twice and the status Fault, under faults.

Python and the commands meet bits that flip in the engine. The driver and the firmware meet bits
that flip on the bus.
"""

import io
from contextlib import closing, suppress
from functools import partial

import pytest

from signet import BadKeyError, CheckError, Device, FaultError, InputError, Signer
from signet.backends.sim.simulator import bursts
from signet.backends.soc import frames
from signet.backends.soc.link import Link
from signet.backends.soc.transport import Kind
from signet.device import SocDevice, protocol
from signet.pki import keys
from signet.spec import presets
from signet.spec.algorithms import QTESLA
from signet.spec.errors import LinkError
from signet.spec.ports import Command, Op, Status
from tests.command_line import contents, run, succeed
from verification import registers
from verification.support import hosted_firmware, peripheral, pki, reference
from verification.support.peripheral import REGS, Buffer, Driver, Result, Source, key
from verification.support.reference import DETERMINISTIC, DILITHIUM2, ML_DSA_44, ML_DSA_65, SEED

ALG = ML_DSA_44
PK, SK = reference.keys(ALG)
OTHER_PK = reference.keys(ALG, bytes(32))[0]
MSG = bytes(range(64))
SIG = reference.sign(ALG, MSG)
NEARLY_MSG = reference.flip(MSG, 0)

# The hash's input block. A message's first bit comes after tr and a prefix of two bytes.
FIRST_BIT = ("u_datapath.u_hash.u_chosen.g_buffered.u_sponge.block_q", 0)
MESSAGE_BIT = ("u_datapath.u_hash.u_chosen.g_buffered.u_sponge.block_q", 8 * 66)
SEED_BIT = ("u_command.u_input.g_table.u_entries.u_ram.words", 0)
PROGRAM_COUNTER = ("u_sequencer.u_pc.data_o", 0)
# In the register STATUS.
OK_TO_FAULT = (Status.OK ^ Status.FAULT) << REGS["STATUS_RESULT_SHIFT"]


class Glitchy:
    """An engine in which one bit flips, before the last beat of its nth command from now."""

    def __init__(self):
        self.engine, found = registers.open_engine(presets.COMPACT)
        self.wait_ready, self.zeroize = self.engine.wait_ready, self.engine.zeroize
        self._registers = {each.name: each.data for each in found.all}
        self._commands_left = 0

    def flip(self, nth, where):
        self._commands_left, self._where = nth, where

    def execute(self, command, packet):
        self._commands_left -= 1
        return self.engine.execute_bursts(command, self._bursts(packet))

    def _bursts(self, packet):
        *most, last = bursts(packet)
        yield from most
        if self._commands_left == 0:
            name, bit = self._where
            self._registers[name][bit // 8] ^= 1 << bit % 8
        yield last

    def close(self):
        """A command closes its device, and the test goes on."""


@pytest.fixture
def glitchy():
    transport = Glitchy()
    with closing(transport.engine):
        yield transport


@pytest.fixture
def dev(glitchy):
    return Device(glitchy, presets.COMPACT)


class Pipe(io.BytesIO):
    seek = None


def test_checks_change_neither_results_nor_counters(device):
    for unchecked, checked in [
        (lambda: device.keygen(ALG, SEED), lambda: device.keygen(ALG, SEED, pairwise_test=True)),
        (
            lambda: device.sign(ALG, SK, MSG, b"c", DETERMINISTIC, "SHA2-256"),
            lambda: device.sign(ALG, SK, Pipe(MSG), b"c", DETERMINISTIC, "SHA2-256", verify=True),
        ),
        (
            lambda: device.sign_mu(DILITHIUM2, SEED, MSG),
            lambda: device.sign_mu(DILITHIUM2, SEED, MSG, verify=True),
        ),
        (
            lambda: device.sign_internal(ALG, SEED, MSG, DETERMINISTIC),
            lambda: device.sign_internal(ALG, SEED, Pipe(MSG), DETERMINISTIC, verify=PK),
        ),
        (
            lambda: device.verify(ALG, PK, MSG, SIG),
            lambda: device.verify(ALG, PK, Pipe(MSG), SIG, twice=True),
        ),
    ]:
        expected = unchecked(), device.cycles, device.attempts
        assert expected[0] and (checked(), device.cycles, device.attempts) == expected


def test_message_too_long_for_memory_is_read_once(device, monkeypatch):
    monkeypatch.setattr(protocol, "_MEMORY_BYTES", 100)
    monkeypatch.setattr(protocol, "_READ_BYTES", 77)
    sig = device.sign(ALG, SK, Pipe(MSG * 9), rnd=DETERMINISTIC, verify=PK)
    assert sig == reference.sign(ALG, MSG * 9)


@pytest.mark.qtesla
def test_qtesla_has_the_checks_with_its_public_key(device):
    pk, sk = device.keygen(QTESLA[0], SEED, pairwise_test=True)
    assert device.verify(QTESLA[0], pk, MSG, device.sign(QTESLA[0], sk, MSG, verify=pk), twice=True)
    with pytest.raises(CheckError):
        device.pairwise_test(QTESLA[0], sk, reference.flip(pk, -1))


def test_check_that_cannot_be_made_is_refused_before_any_work():
    unable = Device(None, presets.COMPACT.with_parameters({"Verify": 0}))
    with pytest.raises(InputError, match="a pairwise test is not possible"):
        unable.keygen(ALG, pairwise_test=True)
    with pytest.raises(InputError, match="verifying after signing is not possible"):
        unable.sign(ALG, SK, MSG, verify=True)
    with pytest.raises(BadKeyError, match="public key is 1312 bytes, not 0"):
        Device(None, presets.COMPACT).sign(ALG, SK, MSG, verify=b"")
    with pytest.raises(InputError, match="would unload"):
        Signer(unable, ALG, 0).sign(MSG, verify=PK)


def test_faulty_signature_is_withheld(dev, glitchy):
    glitchy.flip(1, MESSAGE_BIT)
    assert not reference.scheme(ALG).verify(PK, MSG, dev.sign(ALG, SK, MSG))
    glitchy.flip(1, MESSAGE_BIT)
    with pytest.raises(CheckError, match="withheld"):
        dev.sign(ALG, SK, MSG, verify=PK)
    assert dev.sign(ALG, SK, MSG, rnd=DETERMINISTIC, verify=PK) == SIG


def test_pair_that_fails_its_test_is_withheld(dev, glitchy):
    glitchy.flip(2, FIRST_BIT)
    with pytest.raises(CheckError, match="pairwise test"):
        dev.keygen(ALG, pairwise_test=True)
    for sk in (SK, SEED, reference.with_secret_coefficient(ALG, 0, 7)):
        with pytest.raises(CheckError, match="pairwise test"):
            dev.pairwise_test(ALG, sk, OTHER_PK)


def test_flip_that_repairs_a_message_passes_once_and_never_twice(dev, glitchy):
    glitchy.flip(1, MESSAGE_BIT)
    assert dev.verify(ALG, PK, NEARLY_MSG, SIG)
    glitchy.flip(1, MESSAGE_BIT)
    with pytest.raises(CheckError, match="valid once and then not"):
        dev.verify(ALG, PK, NEARLY_MSG, SIG, twice=True)
    glitchy.flip(2, MESSAGE_BIT)
    assert not dev.verify(ALG, PK, NEARLY_MSG, SIG, twice=True)


@pytest.mark.parametrize("nth", [1, 2])
def test_fault_is_an_error_of_its_own_in_either_command(dev, glitchy, nth):
    for call in (
        lambda: dev.verify(ALG, PK, MSG, SIG, twice=True),
        lambda: dev.sign(ALG, SK, MSG, verify=PK),
        lambda: dev.keygen(ALG, pairwise_test=True),
    ):
        glitchy.flip(nth, PROGRAM_COUNTER)
        with pytest.raises(FaultError, match="status 12") as raised:
            call()
        assert raised.value.status == Status.FAULT
    assert dev.verify(ALG, PK, MSG, SIG)


@pytest.fixture
def folder(tmp_path, glitchy, monkeypatch):
    monkeypatch.setattr(Device, "open", lambda **_: Device(glitchy, presets.COMPACT))
    root = pki.issue("Root", pki.key(ALG.name))
    signer = pki.issue("Signer", pki.Key(ALG.oid, PK, None), root, pki.SIGNER)
    for name, data in {
        "key": keys.PrivateKey(ALG, SEED).encode(),
        "pub": keys.PublicKey(ALG, PK).encode(),
        "root": root.pem,
        "signer": signer.pem,
        "good": MSG,
        "nearly": NEARLY_MSG,
        "sig": SIG,
    }.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


@pytest.mark.parametrize(
    ("words", "option", "nth", "where", "cause"),
    [
        ("keygen --key k --pub p", "--pairwise-test", 1, SEED_BIT, "pairwise test"),
        ("sign --key key good", "--pub pub", 1, MESSAGE_BIT, "withheld"),
        ("sign --key key good --out -", "--verify", 2, MESSAGE_BIT, "withheld"),
        ("verify --pub pub nearly --sig sig", "--twice", 1, MESSAGE_BIT, "no verdict"),
        ("verify-cert --ca root signer --in nearly --sig sig", "--twice", 3, MESSAGE_BIT, "once"),
        ("verify-cert --ca root signer", "--twice", 2, MESSAGE_BIT, "once"),
        ("verify --pub pub good --sig sig", "", 1, PROGRAM_COUNTER, "status 12"),
        ("sign --key key good", "", 1, PROGRAM_COUNTER, "status 12"),
    ],
)
def test_command_ends_with_status_3_and_writes_nothing(
    folder, glitchy, capfdbinary, words, option, nth, where, cause
):
    before = contents(folder)
    glitchy.flip(nth, where)
    result = run(folder, f"{words} {option}")
    assert (result.status, result.out, capfdbinary.readouterr().out) == (3, "", b"")
    assert cause in result.err and contents(folder) == before


def test_commands_say_what_they_checked(folder):
    assert "pairwise test passed" in succeed(folder, "keygen --key k --pairwise-test").out
    signed = succeed(folder, "sign --key key --deterministic --verify good nearly")
    assert signed.out.count("verified") == 2 and (folder / "good.sig").read_bytes() == SIG
    assert succeed(folder, "verify --pub pub --twice good nearly").out.count("(twice)") == 2


@pytest.fixture
def driver(seed):
    return Driver(peripheral.library(*peripheral.FAULTY_BUS), seed, stall_percent=0)


def flip_on_the_bus(driver, nth, register, bits=1):
    driver.library.faulty_bus_flip(nth, REGS[f"REG_{register}"], bits)


def test_driver_clears_a_signature_that_fails_its_check(driver):
    def sign(public):
        sig = Buffer(len(SIG))
        return driver.sign_verified(key(ALG, SK), public, None, None, MSG, len(MSG), sig), sig

    result, sig = sign(key(ALG, PK))
    assert (result, bytes(sig)) == (Result.OK, SIG)
    for nth, register, bits, error in [
        (1, "IN_WORDS", 1, Result.CHECK),
        (1, "OUT_WORDS", 1, Result.CHECK),
        (1, "STATUS", OK_TO_FAULT, Result.FAULT),
        (2, "STATUS", OK_TO_FAULT, Result.FAULT),
        (2, "STATUS", REGS["STATUS_OK"], Result.FAULT),
    ]:
        flip_on_the_bus(driver, nth, register, bits)
        result, sig = sign(key(ALG, PK))
        assert (result, any(bytes(sig))) == (error, False)
    for public, error in [
        (None, Result.ARGUMENT),
        (key(ALG, source=Source.LOADED), Result.ARGUMENT),
        (key(ML_DSA_65, PK), Result.ARGUMENT),
        (key(ALG, PK[1:]), Result.BAD_KEY),
    ]:
        result, sig = sign(public)
        assert result == error and sig.untouched


@pytest.mark.parametrize("expanded", [True, False])
def test_driver_clears_a_pair_that_fails_its_test(driver, expanded):
    pk, sk, scratch = Buffer(len(PK)), Buffer(len(SK)), Buffer(len(SIG))
    arguments = (ALG.code, pk, sk if expanded else None, SEED, scratch)
    assert driver.keygen_tested(*arguments) == Result.OK
    assert bytes(pk) == PK and (bytes(sk) == SK) == expanded and not any(bytes(scratch))
    flip_on_the_bus(driver, 1, "OUT_WORDS")
    assert driver.keygen_tested(*arguments) == Result.CHECK
    assert not any(bytes(pk) + bytes(scratch)) and any(bytes(sk)) != expanded


def test_driver_verifies_twice_and_keeps_the_stored_seed(driver):
    def verify(function, pk):
        return function(key(ALG, pk), None, SIG, len(SIG), MSG, len(MSG))

    driver.model.store_key(SEED, ALG.code, 0)
    nearly = reference.flip(PK, 0)
    assert verify(driver.verify_twice, PK) == Result.OK
    assert verify(driver.verify_twice, nearly) == Result.INVALID
    for function, result in [(driver.verify, Result.OK), (driver.verify_twice, Result.CHECK)]:
        flip_on_the_bus(driver, 1, "IN_WORDS")
        assert verify(function, nearly) == result
    stored = key(ALG, source=Source.STORED)
    assert driver.pairwise_test(stored, key(ALG, PK), Buffer(len(SIG))) == Result.OK


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return hosted_firmware.build(tmp_path_factory.mktemp("firmware"))


@pytest.fixture
def line(program):
    with closing(hosted_firmware.Firmware(program)) as running:
        yield running


@pytest.mark.parametrize("kept", [False, True])
def test_firmware_never_sends_a_signature_that_fails_its_check(line, kept):
    soc = SocDevice(line)
    sign = soc.keep_key(ALG, SEED)[1].sign if kept else partial(soc.sign, ALG, SK)
    long = MSG * 200
    assert sign(long, b"c", DETERMINISTIC, verify=True) == reference.sign(ALG, long, b"c")
    line.heard = b""
    for nth, register, bits, error in [
        (1, "IN_WORDS", 1, CheckError),
        (1, "OUT_WORDS", 1, CheckError),
        (1, "STATUS", OK_TO_FAULT, FaultError),
        (2, "STATUS", OK_TO_FAULT, FaultError),
    ]:
        line.flip(nth, register, bits)
        with pytest.raises(error):
            sign(MSG, verify=PK)
    assert max(map(len, line.heard.split(frames.END))) < 64


def test_firmware_drops_a_held_signature_at_any_other_request(line):
    host, verify = Link(line), Command(Op.VERIFY, ALG.code)

    def hold():
        held = host.ask(Kind.HOLD, SK + DETERMINISTIC + MSG, Command(Op.SIGN, ALG.code))
        assert (held.status, held.data) == (Status.OK, b"")

    hold()
    assert host.ask(Kind.RELEASE, PK + MSG, verify).data == SIG
    for other in [
        (Kind.CANCEL,),
        (Kind.OUTPUT,),
        (Kind.RELEASE, OTHER_PK + MSG, verify),
        (Kind.RELEASE, PK, Command(Op.SHAKE128, ALG.code)),
        (Kind.RELEASE, PK[:31], verify),
    ]:
        hold()
        with suppress(LinkError):
            assert host.ask(*other).data == b""
        with pytest.raises(LinkError, match="lost the running command"):
            host.ask(Kind.RELEASE, PK + MSG, verify)


def test_firmware_keeps_no_key_that_fails_its_test(line):
    line.flip(1, "OUT_WORDS", 1)
    with pytest.raises(CheckError, match="pairwise test"):
        SocDevice(line).keep_key(ALG, pairwise_test=True)
    assert SocDevice(line).kept_key is None


def test_verifying_twice_on_the_firmware_spares_the_kept_key(line):
    soc = SocDevice(line)
    pk, kept = soc.keep_key(ALG, SEED, pairwise_test=True)
    line.flip(1, "IN_WORDS", 1)
    with pytest.raises(CheckError):
        soc.verify(ALG, reference.flip(pk, 0), MSG, SIG, twice=True)
    assert soc.verify(ALG, pk, MSG, SIG, twice=True)
    assert kept.public_key() == PK
