"""The flexible NTT core, against schoolbook multiplication and the transforms' definitions."""

import random
from math import isqrt

import numpy as np
import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from signet import InputError
from signet.measure import ntt_bench as bench
from signet.ntt import Build, Core, Ring, multiply
from signet.ntt.simulator import Simulator
from signet.spec.ntt_design import BUTTERFLIES, DEGREES, WIDTHS, Memory, Op

ML_DSA, FALCON, ML_KEM = 8380417, 12289, 3329
NAMED = {
    "ML-DSA": (ML_DSA, 256),
    "Falcon-512": (FALCON, 512),
    "Falcon-1024": (FALCON, 1024),
    "qTESLA-I": (4205569, 512),
    "qTESLA-II": (8404993, 128),
    "qTESLA-III": (8404993, 1024),
    "qTESLA-V": (16801793, 2048),
    "qTESLA-p-I": (343576577, 1024),
    "qTESLA-p-III": (856145921, 2048),
}


def counts(width, max_degree):
    """Each is a simulator to compile, so the quick tests take one count of butterflies."""
    builds = [Build(count, width, max_degree) for count in BUTTERFLIES]
    marks = {build: [] if build.butterflies == 4 else pytest.mark.extended for build in builds}
    return [pytest.param(build, marks=marks[build], id=build.name) for build in builds]


WIDEST = pytest.mark.parametrize("core_build", counts(31, 2048))
MEASURED = pytest.mark.parametrize("core_build", counts(23, 256))


def schoolbook(a, b, q):
    """Row by row, each row as one integer with room for every sum."""
    n, field = len(a), 80
    row = sum(value % q << field * j for j, value in enumerate(b))
    total = sum(value % q * row << field * i for i, value in enumerate(a))
    data = total.to_bytes(2 * n * field // 8, "little")
    sums = [int.from_bytes(data[10 * k : 10 * k + 10], "little") for k in range(2 * n)]
    return [(sums[k] - sums[k + n]) % q for k in range(n)]


def is_prime(number):
    return all(number % divisor for divisor in range(2, isqrt(number) + 1))


def primes(bits, degree):
    """The suitable ones of so many bits, from the largest down."""
    return filter(is_prime, range(2**bits - 2 * degree + 1, 2 ** (bits - 1), -2 * degree))


def assert_multiplies(build, q, n, draw):
    extremes = [0, 1, 2, q // 2, q // 2 + 1, q - 2, q - 1]
    with Core(Ring(q, n), build) as core:
        for values in (range(q), extremes, [q - 1], [0, q - 1]):
            a, b = draw.choices(values, k=n), draw.choices(values, k=n)
            assert core.multiply(a, b) == schoolbook(a, b, q), (q, n)
            assert core.pointwise(a, b) == [x * y % q for x, y in zip(a, b, strict=True)]
            assert core.forward(core.inverse(a)) == a


def test_schoolbook_wraps_with_a_minus():
    assert schoolbook([1, 2, 3], [4, 5, 6], 101) == [(4 - 12 - 15) % 101, (13 - 18) % 101, 28]


@WIDEST
@pytest.mark.parametrize("scheme", NAMED)
def test_moduli_of_the_schemes(core_build, scheme, seed):
    assert_multiplies(core_build, *NAMED[scheme], random.Random(seed))


@WIDEST
def test_random_primes_of_every_size(core_build, seed):
    draw = random.Random(seed)
    for bits in range(17, 32):
        n = draw.choice(DEGREES)
        while not is_prime(q := draw.randrange(2 ** (bits - 1) + 1, 2**bits, 2 * n)):
            pass
        assert_multiplies(core_build, q, n, draw)
    assert_multiplies(core_build, next(primes(31, 256)), 256, draw)


@MEASURED
def test_smallest_and_largest_moduli_at_23_bits(core_build, seed):
    for q in (7681, FALCON, ML_DSA, next(primes(23, 256))):
        assert_multiplies(core_build, q, 256, random.Random(seed))


@pytest.mark.extended
@pytest.mark.parametrize("width", [15, 16, 24])
def test_largest_modulus_where_the_reduction_changes(width, seed):
    assert_multiplies(Build(2, width), next(primes(width, 256)), 256, random.Random(seed))


@MEASURED
def test_ml_dsa_transform_is_the_standards(core_build, seed):
    a = random.Random(seed).choices(range(ML_DSA), k=256)
    with Core(Ring(ML_DSA), core_build) as core:
        assert core.forward(a) == [c % ML_DSA for c in ML_DSA_44.R(list(a)).to_ntt().coeffs]


@pytest.mark.parametrize(
    "core_build",
    [*counts(23, 256), pytest.param(Build(4, WIDTHS[0]), marks=pytest.mark.extended, id="12-bits")],
)
def test_ml_kem_transform_is_its_definition(core_build, seed):
    """FIPS 203, equation 4.12: the remainders modulo x^2 - 17^(2 BitRev7(i) + 1)."""
    draw = random.Random(seed)
    points = [pow(17, 2 * int(f"{i:07b}"[::-1], 2) + 1, ML_KEM) for i in range(128)]
    with Core(Ring(ML_KEM, incomplete=True), core_build) as core:
        for values in (range(ML_KEM), [0, ML_KEM - 1]):
            a = draw.choices(values, k=256)
            remainders = [
                sum(c * pow(point, k, ML_KEM) for k, c in enumerate(a[odd::2])) % ML_KEM
                for point in points
                for odd in (0, 1)
            ]
            assert core.forward(a) == remainders
            assert core.inverse(remainders) == a


@MEASURED
def test_cycles_are_within_their_limit(core_build):
    report = bench.run([core_build.butterflies], synthesize=False)
    figures = report.figures[core_build.butterflies]
    expected = {2: 527, 4: 271, 8: 185, 16: 149}[core_build.butterflies]
    assert (figures["forward"], figures["inverse"]) == (expected, expected)
    assert report.ok


def test_report_names_a_missed_limit():
    report = bench.Report("Yosys", {4: {"forward": 290, "inverse": 291, "dsp": 21}})
    assert not report.ok
    assert "OVER THE LIMIT: Inverse with 4 butterflies, DSP with 4 butterflies." in report.text()


@pytest.fixture
def ports(seed):
    simulator = Simulator(Build(4, 31, 2048), seed)
    yield simulator
    simulator.close()


def test_modulus_and_degree_change_at_run_time_and_either_polynomial_takes_a_product(ports, seed):
    draw = random.Random(seed)
    for q, n in draw.choices(list(NAMED.values()), k=8):
        a, b = draw.choices(range(q), k=n), draw.choices(range(q), k=n)
        target = draw.randrange(2)
        for memory, values in zip(Memory, (a, b, Ring(q, n).twiddles(ports.build)), strict=True):
            ports.write(memory, values)
        for op, polynomial in ((Op.FORWARD, 1), (Op.FORWARD, 0), (Op.POINTWISE, target)):
            ports.run(op, polynomial, n, q)
        ports.run(Op.INVERSE, 0, n, q)
        ports.run(Op.INVERSE, 1, n, q)
        assert ports.read(target, n)[0] == schoolbook(a, b, q)
        assert ports.read(1 - target, n)[0] == (b, a)[target]


@pytest.mark.parametrize(
    ("op", "degree", "modulus"),
    [(3, 256, FALCON), (0, 64, FALCON), (0, 4096, FALCON), (0, 256, FALCON + 128), (0, 256, 0)],
)
def test_illegal_command_is_refused_and_changes_nothing(ports, op, degree, modulus):
    ports.write(Memory.A, range(256))
    assert ports.run(op, 0, degree, modulus) == 1
    assert ports.refused
    assert ports.read(Memory.A, 256)[0] == list(range(256))
    ports.run(Op.FORWARD, 0, 256, FALCON)
    assert not ports.refused


def test_reset_in_a_command_spares_the_twiddles(ports, seed):
    draw = random.Random(seed)
    a = draw.choices(range(FALCON), k=256)
    ports.write(Memory.TWIDDLES, Ring(FALCON).twiddles(ports.build))
    with Core(Ring(FALCON), ports.build) as core:
        expected = core.forward(a)
    for cycle in (1, *draw.sample(range(2, 140), 20)):
        assert ports.run(draw.randrange(3), 0, 256, FALCON, reset_after=cycle) == cycle
        ports.write(Memory.A, a)
        ports.run(Op.FORWARD, 0, 256, FALCON)
        assert ports.read(Memory.A, 256)[0] == expected


def test_erasing_clears_both_buffers_and_spares_the_twiddles(ports, seed):
    q, n = NAMED["qTESLA-V"]
    a = random.Random(seed).choices(range(1, q), k=n)
    ports.write(Memory.TWIDDLES, Ring(q, n).twiddles(ports.build))
    for polynomial in (Memory.A, Memory.B):
        ports.write(polynomial, a)
        ports.run(Op.FORWARD, polynomial, n, q)
    expected = ports.read(Memory.A, n)[0]
    ports.erase()
    for polynomial in (Memory.A, Memory.B):
        assert not any(ports.read(polynomial, n)[0])
        ports.run(Op.FORWARD, polynomial, 128, q)  # Seven layers end in the other buffer.
        assert not any(ports.read(polynomial, n)[0])
    ports.write(Memory.A, a)
    ports.run(Op.FORWARD, Memory.A, n, q)
    assert ports.read(Memory.A, n)[0] == expected


def test_numpy_integers_do_not_overflow():
    ring = Ring(np.int32(ML_DSA), np.int16(256), root=np.int16(1753))
    build = Build(np.uint8(4), np.uint8(23), np.int16(256))
    assert ring.twiddles(build) == Ring(ML_DSA).twiddles(Build())
    a = np.arange(ML_DSA - 256, ML_DSA, dtype=np.uint32)
    assert multiply(a, a, np.int32(ML_DSA)) == schoolbook(a.tolist(), a.tolist(), ML_DSA)


def test_default_roots_are_the_standards():
    assert Ring(ML_DSA).root == 1753
    assert Ring(ML_KEM, incomplete=True).root == 17
    assert Ring(FALCON, 1024).root == 7


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Ring(513), "must be prime, and 513 is 3 \\* 171"),
        (lambda: Ring(2**31 + 1), "below 2\\^31"),
        (lambda: Ring(-7681), "below 2\\^31"),
        (lambda: Ring(7681.0), "not 7681.0"),
        (lambda: Ring("7681"), "modulus must be an integer"),
        (lambda: Ring(FALCON, 256.0), "degree must be an integer"),
        (lambda: Ring(ML_DSA, root=1753.0), "root must be an integer"),
        (lambda: Ring(FALCON, incomplete="no"), "incomplete must be True or False"),
        (lambda: Build(4.0), "butterflies must be an integer"),
        (lambda: Build(width=23.0), "width must be an integer"),
        (lambda: Core(ML_DSA), "ring must be a Ring"),
        (lambda: Core(Ring(ML_DSA), 4), "build must be a Build"),
        (lambda: multiply(5, [0] * 256, ML_DSA), "a must be a list of integers"),
        (lambda: multiply([0] * 256, [True] * 256, ML_DSA), r"b\[0\] must be an integer"),
        (lambda: multiply(np.ones(256, bool), [0] * 256, ML_DSA), r"a\[0\] must be an integer"),
        (lambda: multiply(dict.fromkeys(range(256), 1), [0] * 256, ML_DSA), "a must be a list"),
        (lambda: multiply([0] * 256, set(range(256)), ML_DSA), "b must be a list"),
        (lambda: multiply(np.full(256, -(2**63)), [0] * 256, ML_DSA), "a: coefficient 0 is not"),
        (lambda: Ring(ML_KEM), "no root of unity of order 512.*incomplete transform"),
        (
            lambda: Ring(ML_KEM, 512),
            "no root of unity of order 1024: 3329 - 1 is no multiple of it$",
        ),
        (lambda: Ring(641, 128, incomplete=True), "1 modulo 256"),
        (lambda: Build(max_degree=128), "256 to 2048"),
        (lambda: Ring(FALCON, 768), "degree must be"),
        (lambda: Ring(FALCON, root=7), "7 is not a root of unity of order 512"),
        (lambda: Build(3), "2, 4, 8 or 16 butterflies"),
        (lambda: Build(width=32), "12 to 31 bits"),
        (lambda: Core(Ring(ML_DSA), Build(width=22)), "does not fit the core's 22 bits"),
        (lambda: Core(Ring(FALCON, 512), Build()), "at most 256"),
        (lambda: multiply([0] * 256, [0] * 255, ML_DSA), "256 coefficients, not 255"),
        (lambda: multiply([0] * 256, [0.5] * 256, ML_DSA), "list of integers"),
        (lambda: multiply([0] * 255 + [ML_DSA], [0] * 256, ML_DSA), "coefficient 255 is not"),
        (lambda: Core(Ring(ML_KEM, incomplete=True), Build()).multiply([], []), "leaves pairs"),
    ],
)
def test_what_is_unsuitable_is_refused_with_the_reason(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
