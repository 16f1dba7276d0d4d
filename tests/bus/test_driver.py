"""The C driver on the whole peripheral, against dilithium-py, under random stalls."""

import ctypes
import gzip
import hashlib
import json
import random
import struct

import pytest

from signet.device import protocol
from signet.spec.algorithms import DILITHIUM, FALCON, ML_DSA
from signet.spec.ports import Mode, Op
from verification.support import falcon_reference, peripheral, reference
from verification.support.peripheral import REGS, Buffer, Driver, Result, Source, key, options
from verification.support.reference import DILITHIUM2, ML_DSA_44, ML_DSA_87, SEED

MSG = reference.message_with_attempts(ML_DSA_44, 2)
PK, SK = reference.keys(ML_DSA_44)
SIG = reference.sign(ML_DSA_44, MSG)
RND = bytes(range(100, 132))


@pytest.fixture
def driver(seed):
    driver = Driver(peripheral.library(), seed, stall_percent=20)
    yield driver
    assert driver.model.counts().refusals == 0
    assert not driver.peek("STATUS") & REGS["STATUS_BUSY"]


def sign(driver, alg, private, msg=MSG, settings=None, rnd=None, offset=0):
    sig = Buffer(alg.signature_bytes, offset)
    result = driver.sign(private, settings, rnd, Buffer(msg, offset), len(msg), sig)
    return bytes(sig) if result == Result.OK else result


def verify(driver, public=None, sig=SIG, msg=MSG, settings=None, offset=0):
    public = public or key(ML_DSA_44, PK)
    sig, msg = Buffer(sig, offset), Buffer(msg, offset)
    return driver.verify(public, settings, sig, sig.size, msg, msg.size)


def command(op, alg, mode=0, context_len=0):
    return op | alg.code << 4 | mode << 8 | context_len << 16


@pytest.mark.parametrize("alg", ML_DSA + DILITHIUM, ids=str)
def test_every_algorithm(driver, alg, seed):
    public, private = reference.keys(alg)
    sizes = [
        getattr(driver.library, f"signet_{name}_bytes")(alg.code)
        for name in ("public_key", "private_key", "signature")
    ]
    assert sizes == [alg.public_key_bytes, alg.private_key_bytes, alg.signature_bytes]
    pk, sk = Buffer(len(public), seed % 4), Buffer(len(private), seed // 4 % 4)
    assert driver.keygen(alg.code, pk, sk, SEED) == Result.OK
    assert (bytes(pk), bytes(sk)) == (public, private)

    msg = reference.message_with_attempts(alg, 2)
    sig = reference.sign(alg, msg)
    assert sign(driver, alg, key(alg, private), msg) == sig
    assert driver.attempts() == 2
    assert 10_000 < driver.cycles() < driver.model.counts().cycles
    assert verify(driver, key(alg, public), sig, msg) == Result.OK
    assert verify(driver, key(alg, public), sig, msg + b"!") == Result.INVALID


@pytest.mark.parametrize("defines", [(), ("-DSIGNET_PLAIN_C",)], ids=["words", "plain C"])
@pytest.mark.parametrize("offset", range(4))
def test_any_alignment(defines, offset, seed):
    driver = Driver(peripheral.library(*defines), seed, stall_percent=10 * offset)
    context = b"context"[: 2 * offset + 1]
    sig = reference.sign(ML_DSA_44, MSG, context, RND)
    settings = options(context=context)
    assert sign(driver, ML_DSA_44, key(ML_DSA_44, SEED), MSG, settings, RND, offset) == sig
    assert verify(driver, None, sig, MSG, settings, offset) == Result.OK
    assert driver.model.counts().refusals == 0


@pytest.mark.parametrize("offset", [0, 1])
def test_a_verification_takes_few_more_accesses_than_it_has_words(offset, seed):
    driver = Driver(peripheral.library(), seed, stall_percent=0)
    pk, sig = reference.keys(ML_DSA_87)[0], Buffer(reference.sign(ML_DSA_87, b""), offset)
    # With interrupts, no read of STATUS is spent on waiting.
    use_interrupts(driver)
    before = driver.model.counts()
    assert driver.verify(key(ML_DSA_87, pk), None, sig, sig.size, None, 0) == Result.OK
    after = driver.model.counts()
    accesses = after.reads + after.writes - before.reads - before.writes
    assert accesses < 1.25 * (len(pk) + sig.size) / 4


def test_message_in_pieces_longer_than_any_buffer(driver, seed):
    rng = random.Random(seed)
    pieces = [rng.randbytes(rng.choice([0, 1, 2, 3, 5, 8, 61, 255, 256, 700])) for _ in range(60)]
    expected = reference.sign(ML_DSA_44, b"".join(pieces))

    def write_pieces():
        for piece in pieces:
            assert driver.write(Buffer(piece, rng.randrange(4)), len(piece)) == Result.OK

    sig = Buffer(len(expected))
    assert driver.sign_begin(key(ML_DSA_44, SK), None, None) == Result.OK
    write_pieces()
    assert (driver.sign_end(sig), bytes(sig)) == (Result.OK, expected)
    assert driver.verify_begin(key(ML_DSA_44, PK), None, sig, sig.size) == Result.OK
    write_pieces()
    assert driver.verify_end() == Result.OK


def test_modes(driver):
    oid = bytes.fromhex("0609608648016503040203")
    digest = oid + hashlib.sha512(MSG).digest()
    prehashed = reference.sign_internal(ML_DSA_44, b"\x01\x03abc" + digest)
    mu = hashlib.shake_256(hashlib.shake_256(PK).digest(64) + reference.pure(MSG)).digest(64)
    for settings, msg, sig in [
        (options(Mode.PREHASH, b"abc"), digest, prehashed),
        (options(Mode.INTERNAL), reference.pure(MSG), SIG),
        (options(Mode.MU), mu, SIG),
    ]:
        assert sign(driver, ML_DSA_44, key(ML_DSA_44, SK), msg, settings) == sig
        assert verify(driver, None, sig, msg, settings) == Result.OK
    assert verify(driver, msg=mu[:-1], settings=options(Mode.MU)) == Result.INPUT_SHORT
    assert verify(driver, msg=mu + b"\0", settings=options(Mode.MU)) == Result.INPUT_LONG


def test_empty_message_and_context_may_be_null(driver):
    sig = Buffer(len(SIG))
    assert driver.sign(key(ML_DSA_44, SK), options(), None, None, 0, sig) == Result.OK
    assert bytes(sig) == reference.sign(ML_DSA_44, b"")
    assert driver.verify(key(ML_DSA_44, PK), options(), sig, sig.size, None, 0) == Result.OK
    internal = options(Mode.INTERNAL)
    assert driver.sign(key(ML_DSA_44, SK), internal, None, None, 0, sig) == Result.OK
    assert bytes(sig) == reference.sign_internal(ML_DSA_44, b"")
    assert driver.verify(key(ML_DSA_44, PK), internal, sig, sig.size, None, 0) == Result.OK


def test_context_limit(driver):
    sig = reference.sign(ML_DSA_44, MSG, bytes(255))
    assert verify(driver, sig=sig, settings=options(context=bytes(255))) == Result.OK
    for length in (256, 257):
        settings = options(context=bytes(length))
        assert verify(driver, settings=settings) == Result.ARGUMENT
        assert sign(driver, ML_DSA_44, key(ML_DSA_44, SK), settings=settings) == Result.ARGUMENT
        assert driver.start(command(Op.VERIFY, ML_DSA_44, context_len=length)) == Result.OK
        assert driver.write(PK, len(PK)) == Result.UNSUPPORTED


def test_public_key_of_a_private_one(driver):
    for private in (SEED, SK):
        pk = Buffer(len(PK), 1)
        assert (driver.public_key(key(ML_DSA_44, private), pk), bytes(pk)) == (Result.OK, PK)
    assert driver.public_key(key(ML_DSA_44, reference.flip(SK, -1)), pk) == Result.BAD_KEY
    assert bytes(pk) == bytes(len(PK))


def test_loaded_keys(driver):
    loaded = key(ML_DSA_44, source=Source.LOADED)
    assert verify(driver, loaded) == sign(driver, ML_DSA_44, loaded) == Result.NO_KEY
    assert driver.load_public_key(key(ML_DSA_44, PK)) == Result.OK
    assert verify(driver, loaded, reference.flip(SIG, 0)) == Result.INVALID
    assert verify(driver, loaded) == Result.OK
    assert driver.load_private_key(key(ML_DSA_44, SK)) == Result.OK
    assert sign(driver, ML_DSA_44, loaded) == sign(driver, ML_DSA_44, loaded) == SIG
    driver.zeroize()
    assert sign(driver, ML_DSA_44, loaded) == Result.NO_KEY


def test_bad_arguments_have_their_own_errors(driver):
    out, private, public = Buffer(len(SK)), key(ML_DSA_44, SK), key(ML_DSA_44, PK)
    dilithium = key(DILITHIUM2, reference.keys(DILITHIUM2)[1])
    bad_secret = key(ML_DSA_44, reference.with_secret_coefficient(ML_DSA_44, 0, 7))
    for expected, results in {
        Result.INVALID: [
            verify(driver, sig=SIG[:-1]),
            verify(driver, sig=SIG + b"\0"),
            verify(driver, sig=b""),
            verify(driver, key(ML_DSA_44, PK + b"\0")),
        ],
        Result.BAD_KEY: [
            sign(driver, ML_DSA_44, key(ML_DSA_44, SK[:-1])),
            sign(driver, ML_DSA_44, bad_secret),
            driver.load_private_key(key(ML_DSA_44, SEED)),
            driver.load_public_key(key(ML_DSA_44, PK[1:])),
        ],
        Result.UNSUPPORTED: [
            *(driver.keygen(code, out, out, SEED) for code in (3, 7, 8, 10, 12, 16, 2**32 - 1)),
            sign(driver, DILITHIUM2, dilithium, settings=options(Mode.PREHASH)),
        ],
        Result.ARGUMENT: [
            driver.keygen(0, None, out, SEED),
            driver.keygen(0, out, out, None),
            driver.sign(None, None, None, MSG, 1, out),
            driver.sign(private, None, None, None, 1, out),
            driver.sign(private, None, None, MSG, 1, None),
            driver.verify(public, None, None, len(SIG), MSG, 1),
            verify(driver, settings=options(4)),
            verify(driver, settings=options(Mode.INTERNAL, b"context")),
            verify(driver, key(ML_DSA_44, source=Source.STORED)),
            sign(driver, DILITHIUM2, dilithium, settings=options(context=b"context")),
        ],
    }.items():
        assert results == [expected] * len(results)
    assert out.untouched
    assert verify(driver) == Result.OK


def test_no_call_out_of_order_says_valid(driver):
    public, out = key(ML_DSA_44, PK), Buffer(len(SIG))
    assert verify(driver) == Result.OK
    assert driver.verify_end() == driver.write(MSG, 1) == driver.finish() == Result.ORDER

    def begin_a_valid_one():
        assert driver.verify_begin(public, None, SIG, len(SIG)) == Result.OK
        assert driver.write(MSG, len(MSG)) == Result.OK

    for mistake in (
        lambda: driver.verify_begin(public, None, SIG, 5),
        lambda: driver.sign_end(out),
        lambda: driver.write(None, 1),
    ):
        begin_a_valid_one()
        assert mistake() in (Result.ORDER, Result.ARGUMENT)
        assert driver.verify_end() == Result.ORDER
    assert driver.sign_begin(key(ML_DSA_44, SK), None, None) == Result.OK
    assert driver.verify_end() == Result.ORDER


def test_a_stray_access_or_a_reset_is_never_valid(seed):
    driver = Driver(peripheral.library(), seed, stall_percent=0)
    for accident, expected in [
        (lambda: driver.peek("OUT_WORDS"), Result.BUS),
        (driver.model.reset, Result.ABORTED),
    ]:
        assert driver.verify_begin(key(ML_DSA_44, PK), None, SIG, len(SIG)) == Result.OK
        assert driver.write(MSG, len(MSG)) == Result.OK
        accident()
        assert driver.verify_end() == expected
        assert verify(driver) == Result.OK


def test_something_else_at_the_address():
    memory, dev = Buffer(0x1000), ctypes.byref(peripheral.Device())
    assert peripheral.library("-USIGNET_CUSTOM_IO").signet_init(dev, memory) == Result.NO_DEVICE
    assert memory.untouched


def test_command_of_an_earlier_program(driver):
    driver.poke("COMMAND", command(Op.VERIFY, ML_DSA_44))
    assert verify(driver) == Result.BUSY
    assert driver.init(0) == verify(driver) == Result.OK


def test_output_of_another_length_than_expected(driver):
    for length in (len(PK) - 1, len(PK) + 1):
        assert driver.start(command(Op.CHECK_KEY, ML_DSA_44)) == Result.OK
        assert driver.write(SK, len(SK)) == driver.end_input() == Result.OK
        assert (driver.read(None, length) or driver.finish()) == Result.OUTPUT


def test_output_of_unknown_length(driver):
    assert driver.sign_begin(key(ML_DSA_44, SK), None, None) == Result.OK
    assert driver.write(MSG, len(MSG)) == driver.end_input() == Result.OK
    output, ready = b"", ctypes.c_size_t()
    while driver.available(ctypes.byref(ready)) == Result.OK and ready.value:
        piece = Buffer(ready.value, len(output) % 3)
        assert driver.read(piece, piece.size) == Result.OK
        output += bytes(piece)
    assert (driver.finish(), output) == (Result.OK, SIG)


def use_interrupts(driver, patience=1_000_000):
    """Return a list that grows with each interrupt."""
    taken = []

    def wait(_):
        if not driver.model.await_irq(patience):
            return 1
        driver.irq()
        taken.append(driver.model.await_irq(0))
        return 0

    driver.dev.wait = peripheral.Wait(wait)
    return taken


def test_interrupts(driver):
    still_high = use_interrupts(driver)
    pk, sk = Buffer(len(PK)), Buffer(len(SK), 3)
    assert (driver.keygen(0, pk, sk, SEED), bytes(pk), bytes(sk)) == (Result.OK, PK, SK)
    assert sign(driver, ML_DSA_44, key(ML_DSA_44, SK)) == SIG
    assert verify(driver) == Result.OK
    assert verify(driver, msg=b"") == Result.INVALID
    assert 4 <= len(still_high) < 100
    assert not any(still_high)


@pytest.mark.parametrize("interrupts", [False, True], ids=["polling", "interrupts"])
def test_time_out_clears_the_output_and_the_next_call_works(driver, interrupts):
    polls, sig = driver.dev.max_polls, Buffer(len(SIG))
    assert driver.sign_begin(key(ML_DSA_44, SK), None, None) == Result.OK
    if interrupts:
        use_interrupts(driver, patience=500)
    else:
        driver.dev.max_polls = 100
    assert (driver.sign_end(sig), bytes(sig)) == (Result.TIMEOUT, bytes(len(SIG)))
    driver.dev.max_polls, driver.dev.wait = polls, peripheral.Wait()
    assert verify(driver) == Result.OK


def test_zeroize_pin_at_any_time_leaves_no_part_of_a_key(driver, seed):
    def keygen():
        pk, sk = Buffer(len(PK)), Buffer(len(SK))
        return driver.keygen(0, pk, sk, SEED), bytes(pk) + bytes(sk)

    start = driver.model.counts().cycles
    assert keygen() == (Result.OK, PK + SK)
    length = driver.model.counts().cycles - start
    for cycle in [30, 60, 90, *random.Random(seed).sample(range(100, length - 1000), 12)]:
        driver.model.zeroize_after(cycle)
        result, output = keygen()
        assert result == Result.ZEROIZED
        assert set(output) in ({0}, set(Buffer.GUARD))
    assert keygen() == (Result.OK, PK + SK)


def through_dma(driver, word, packet):
    driver.model.send(packet, len(packet))
    both = REGS["COMMAND_STREAM_IN"] | REGS["COMMAND_STREAM_OUT"]
    assert driver.start(word | both) == Result.OK
    result, output = driver.finish(), ctypes.create_string_buffer(8192)
    length = driver.model.receive(output, len(output))
    return result, output.raw[:length]


def test_dma_takes_one_packet_for_each_command(driver):
    request = protocol.verify(ML_DSA_44, PK, SIG, protocol.external_message(MSG, b"", None))
    packet = reference.flatten(request.packet)
    signing = SK + bytes(32) + MSG
    assert through_dma(driver, command(Op.SIGN, ML_DSA_44), signing) == (Result.OK, SIG)
    assert through_dma(driver, Op.SIGN | 7 << 4, signing) == (Result.UNSUPPORTED, b"")
    assert through_dma(driver, command(Op.VERIFY, ML_DSA_44), packet) == (Result.OK, b"")
    assert through_dma(driver, command(Op.VERIFY, ML_DSA_44), packet[:99])[0] == Result.INPUT_SHORT
    assert driver.model.counts().packets_received == 1


# ---- Falcon and the kernels ----


@pytest.mark.parametrize("alg", FALCON, ids=str)
def test_falcon_in_each_format(driver, alg):
    case = falcon_reference.signed(alg)
    assert falcon_reference.pqclean_verdict(alg, case.pk, case.msg, case.signature())
    public = key(alg, case.pk)
    for code, format in enumerate(falcon_reference.FORMATS, 1):
        sig = case.signature(format)
        for told in (0, code):
            settings = options(falcon_format=told)
            assert verify(driver, public, sig, case.msg, settings, offset=code) == Result.OK
        assert verify(driver, public, sig, case.msg + b"!") == Result.INVALID
        assert verify(driver, public, sig + bytes(700), case.msg) == Result.INVALID
    assert [
        verify(driver, public, sig, case.msg, options(falcon_format=1)),
        verify(driver, public, b"", case.msg),
        verify(driver, key(alg, case.pk + b"\0"), sig, case.msg),
        verify(driver, public, sig, case.msg, options(context=b"context")),
        verify(driver, public, sig, case.msg, options(falcon_format=4)),
        verify(driver, public, sig, case.msg, options(Mode.MU)),
        verify(driver, key(alg, source=Source.LOADED), sig, case.msg),
        driver.load_public_key(public),
    ] == [Result.INVALID] * 3 + [Result.ARGUMENT] * 2 + [Result.UNSUPPORTED] * 3


@pytest.mark.parametrize(("code", "bits"), [(0, 256), (1, 384), (2, 512)])
def test_sha3(driver, code, bits):
    for data in (b"", bytes(range(201))):
        out = Buffer(bits // 8, 1)
        assert driver.hash(code, out, data or None, len(data)) == Result.OK
        assert bytes(out) == hashlib.new(f"sha3_{bits}", data).digest()
    assert driver.hash(3, out, None, 0) == driver.hash(code, None, None, 0) == Result.ARGUMENT
    assert driver.shake_begin(Op.SHAKE128, 1) == Result.OK
    assert driver.hash_end(out) == Result.ORDER


SHAKES = {Op.SHAKE128: hashlib.shake_128, Op.SHAKE256: hashlib.shake_256}


@pytest.mark.parametrize("xof", SHAKES, ids=reference.name)
def test_shake(driver, xof, seed):
    draw = random.Random(seed)
    for in_len, out_len in [(0, 1), (1, 0), (7, 9), (168, 136), (1001, 1003)]:
        data, out = draw.randbytes(in_len), Buffer(out_len, draw.randrange(4))
        assert driver.shake(xof, out, out_len, data or None, in_len) == Result.OK
        assert bytes(out) == SHAKES[xof](data).digest(out_len)
    assert driver.shake_begin(xof, 2**32) == driver.end_input() == Result.OK
    assert driver.read(out, 1) == Result.BAD_OPERAND
    assert driver.shake(Op.NTT, out, 1, None, 0) == Result.ARGUMENT


def test_polynomial_kernels(driver, alg, seed):
    scheme, draw = reference.scheme(alg), random.Random(seed)
    ring = scheme.R

    def encode(*polynomials):
        return b"".join(struct.pack("<256I", *(c % ring.q for c in p.coeffs)) for p in polynomials)

    def result(function, *arguments):
        out = Buffer(1024)
        assert function(out, *arguments) == Result.OK
        return bytes(out)

    a, b = (
        [ring([draw.randrange(ring.q) for _ in range(256)]) for _ in range(alg.k)] for _ in range(2)
    )
    total = Buffer(encode(*a))
    assert driver.add(alg.code, total, total, Buffer(encode(*b))) == Result.OK
    assert bytes(total) == encode(*(x + y for x, y in zip(a, b, strict=True)))

    plain = encode(a[0])
    x, y = a[0].to_ntt(), b[0].to_ntt()
    assert result(driver.ntt, Buffer(plain)) == encode(x)
    assert result(driver.inverse_ntt, Buffer(encode(x))) == plain
    assert result(driver.pointwise, Buffer(encode(x)), Buffer(encode(y))) == encode(x * y)
    entry = scheme._expand_matrix_from_seed(SEED)[alg.k - 1, 2]
    assert result(driver.expand_a, SEED, alg.k - 1, 2) == encode(entry)

    too_large = struct.pack("<I", ring.q) + plain[4:]
    operand = Buffer(too_large)
    assert (driver.ntt(operand, operand), bytes(operand)) == (Result.BAD_OPERAND, too_large)
    assert driver.expand_a(operand, SEED, 0, 8) == Result.ARGUMENT


# ---- The key port ----


@pytest.mark.parametrize("alg", [*ML_DSA, DILITHIUM[1]], ids=str)
def test_stored_seed_signs_and_gives_only_its_public_key(driver, alg):
    stored, public = key(alg, source=Source.STORED), reference.keys(alg)[0]
    driver.model.store_key(SEED, alg.code, True)
    pk = Buffer(len(public))
    assert (driver.public_key(stored, pk), bytes(pk)) == (Result.OK, public)
    msg = reference.message_with_attempts(alg, 2)
    assert sign(driver, alg, stored, msg) == reference.sign(alg, msg)

    flags = REGS["COMMAND_STORED_KEY"] | REGS["COMMAND_STREAM_OUT"]
    assert driver.start(command(Op.KEYGEN, alg) | flags) == driver.finish() == Result.OK
    output = ctypes.create_string_buffer(8192)
    assert driver.model.receive(output, len(output)) == len(public)
    assert output.raw.startswith(public)
    assert driver.model.counts().packets_received == 1


def test_no_other_command_gets_the_stored_seed(driver):
    driver.model.store_key(SEED, ML_DSA_44.code, True)
    for op in range(16):
        for code in range(16):
            word = op | code << 4 | Mode.INTERNAL << 8 | REGS["COMMAND_STORED_KEY"]
            if op not in (Op.KEYGEN, Op.SIGN_FROM_SEED):
                assert through_dma(driver, word, bytes(40)) == (Result.UNSUPPORTED, b"")
            elif code != ML_DSA_44.code:
                assert driver.start(word) == driver.end_input() == Result.OK
                assert driver.finish() == (Result.NO_KEY if code < 8 else Result.UNSUPPORTED)


def test_stored_key_generation_that_is_cut_short_gives_only_public_bytes(driver, seed):
    driver.model.store_key(SEED, ML_DSA_44.code, True)
    word = REGS["COMMAND_STORED_KEY"] | REGS["COMMAND_STREAM_OUT"]
    output, lengths = ctypes.create_string_buffer(8192), set()
    for cycles in range(1000 + seed % 200, 5000, 200):
        assert driver.start(word) == Result.OK
        driver.model.await_irq(cycles)
        driver.abort()
        length = driver.model.receive(output, len(output))
        assert PK.startswith(output.raw[:length])
        lengths.add(length)
    assert len(lengths) > 3
    assert verify(driver) == Result.OK


def test_no_register_depends_on_the_stored_seed(seed):
    def registers(stored_seed):
        driver = Driver(peripheral.library(), seed, stall_percent=0)
        driver.model.store_key(stored_seed, 0, True)
        assert driver.start(REGS["COMMAND_STORED_KEY"]) == Result.OK
        # rho is public, and K and the secret vectors are on their way out of the engine.
        assert driver.read(None, 32) == Result.OK
        driver.model.await_irq(100)
        return [driver.library.signet_io_read(None, offset) for offset in range(0, 0x400, 4)]

    assert registers(SEED) == registers(SEED[::-1])


def test_lock_zeroize_and_reset(driver):
    stored, other = key(ML_DSA_44, source=Source.STORED), SEED[::-1]

    def public_key():
        pk = Buffer(len(PK))
        return driver.public_key(stored, pk) or bytes(pk)

    assert public_key() == sign(driver, ML_DSA_44, stored) == Result.NO_KEY
    driver.model.store_key(other, 0, False)
    assert public_key() == reference.keys(ML_DSA_44, other)[0]
    driver.model.store_key(SEED, 0, True)
    driver.model.store_key(other, 0, False)
    assert public_key() == PK
    assert driver.peek("KEY_PORT") == REGS["KEY_PORT_STORED"] | REGS["KEY_PORT_LOCKED"]
    driver.zeroize()
    driver.model.store_key(other, 0, False)
    assert public_key() == Result.NO_KEY
    driver.model.reset()
    assert driver.peek("KEY_PORT") == 0
    driver.model.store_key(SEED, 0, False)
    assert public_key() == PK


# ---- NIST's functions ----


class Nist:
    def __init__(self, driver, alg, random_bytes=SEED, fails=False):
        self.library = driver.library
        driver.library.signet_nist_use(ctypes.byref(driver.dev), alg.code)
        (ctypes.c_char * 32).in_dll(driver.library, "test_random").raw = random_bytes
        ctypes.c_int.in_dll(driver.library, "test_random_fails").value = fails

    def call(self, name, output, data, size, key_bytes):
        length = ctypes.c_ulonglong(99)
        arguments = (output, ctypes.byref(length), data, ctypes.c_ulonglong(size), key_bytes)
        return getattr(self.library, name)(*arguments), length.value

    def open(self, sm, pk):
        msg = Buffer(len(sm))
        result, length = self.call("crypto_sign_open", msg, sm, len(sm), pk)
        assert result == Result.OK or (msg.untouched and length == 0)
        return result or bytes(msg)[:length]


@pytest.mark.parametrize("alg", [ML_DSA_44, DILITHIUM2], ids=str)
def test_nist_functions_in_one_buffer(driver, alg):
    nist, msg = Nist(driver, alg), bytes(range(256)) * 12
    pk, sk = Buffer(alg.public_key_bytes), Buffer(alg.private_key_bytes)
    assert driver.library.crypto_sign_keypair(pk, sk) == 0
    assert (bytes(pk), bytes(sk)) == reference.keys(alg)

    expected = reference.sign(alg, msg, rnd=SEED) + msg
    sm = Buffer(msg + bytes(alg.signature_bytes))
    assert nist.call("crypto_sign", sm, sm, len(msg), sk) == (0, len(expected))
    assert bytes(sm) == expected
    assert nist.call("crypto_sign_open", sm, sm, sm.size, pk) == (0, len(msg))
    assert bytes(sm).startswith(msg)
    for bad in (reference.flip(expected, -1), expected[: alg.signature_bytes - 1], b""):
        assert nist.open(bad, pk) == Result.INVALID


def test_nist_functions_without_randomness(driver):
    nist, out = Nist(driver, ML_DSA_44, fails=True), Buffer(len(SK))
    assert driver.library.crypto_sign_keypair(out, out) == Result.RANDOM
    assert nist.call("crypto_sign", out, MSG, len(MSG), SK) == (Result.RANDOM, 0)
    assert out.untouched


@pytest.mark.parametrize("alg", FALCON, ids=str)
def test_nist_opens_falcons_signed_messages(driver, alg):
    nist, case = Nist(driver, alg), falcon_reference.signed(alg)
    sig = case.signature()
    tail = bytes([sig[0] - 0x10]) + sig[41:]
    sm = len(tail).to_bytes(2, "big") + case.nonce + case.msg + tail
    assert nist.open(sm, case.pk) == case.msg
    changed = [reference.flip(sm, offset) for offset in (0, 1, 2, 42, -len(tail))]
    for bad in [*changed, b"", sm[:41], sm[:42], b"\0\0" + sm[2:], b"\xff\xff" + sm[2:]]:
        assert nist.open(bad, case.pk) == Result.INVALID
    out = Buffer(len(sm))
    assert driver.library.crypto_sign_keypair(out, out) == Result.UNSUPPORTED


def test_nist_opens_falcons_known_answers(driver, vectors):
    with gzip.open(vectors / "falcon-r3-kat.jsonl.gz", "rt") as lines:
        cases = [json.loads(line) for line in lines][2::20]
    for case in cases:
        alg = next(alg for alg in FALCON if alg.name == case["params"])
        sm, pk, msg = (bytes.fromhex(case[name]) for name in ("sm", "pk", "msg"))
        assert Nist(driver, alg).open(sm, pk) == msg
    assert {case["params"] for case in cases} == {alg.name for alg in FALCON}
