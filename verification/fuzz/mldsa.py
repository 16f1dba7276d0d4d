"""ML-DSA's and Dilithium's decoders: keys, z and hints, against `cryptography` and dilithium-py.

A changed signature fails on its hash, whatever the decoders do. So most cases are forged under a
key with t1 = 0, where any z and any hints can be given a commitment that matches. Then the one
thing that is wrong with a signature is its range or its encoding.
"""

import copy
from functools import cache
from itertools import accumulate, pairwise
from random import Random
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import mldsa

from signet import BadKeyError, Device
from signet.backends.sim.simulator import Simulator
from signet.spec.algorithms import COEFFICIENTS, ML_DSA, ML_DSA_FAMILY, RHO_BYTES, MlDsa
from signet.spec.presets import Preset
from verification.fuzz.campaign import expect
from verification.fuzz.mutation import damaged, place
from verification.support import reference
from verification.support.bits import packed, unpacked


def case(engine: Simulator, build: Preset, draw: Random) -> str:
    device = Device(engine, build)
    alg = draw.choice([each for each in ML_DSA_FAMILY if each in build.algorithms])
    if build["Sign"] and draw.randrange(5) == 0:
        return _private_key(device, alg, draw)
    pk, msg, sig = _changed(alg, draw) if draw.randrange(5) == 0 else _forged(alg, draw)
    valid = _verdict(alg, pk, msg, sig)
    expect(device.verify(alg, pk, msg, sig), valid, f"{alg}'s verdict")
    return "valid" if valid else "invalid"


def _verdict(alg: MlDsa, pk: bytes, msg: bytes, sig: bytes) -> bool:
    if alg.round3:
        return bool(_scheme(alg).verify(pk, msg, sig))
    theirs = getattr(mldsa, f"{alg.name.replace('-', '')}PublicKey").from_public_bytes(pk)
    try:
        theirs.verify(sig, msg)
    except InvalidSignature:
        return False
    return True


@cache
def _scheme(alg: MlDsa) -> Any:
    scheme = copy.copy(reference.scheme(alg))
    scheme._expand_matrix_from_seed = cache(scheme._expand_matrix_from_seed)
    if alg.round3:
        # dilithium-py lets Dilithium repeat a hint, which its designers' code and ML-DSA do not.
        strict, lenient = reference.scheme(ML_DSA[alg.code % 4])._unpack_h, scheme._unpack_h
        scheme._unpack_h = lambda data: (strict(data), lenient(data))[1]
    return scheme


def _changed(alg: MlDsa, draw: Random) -> list[bytes]:
    parts = [reference.keys(alg)[0], b"a message", reference.sign(alg, b"a message")]
    index = draw.randrange(len(parts))
    parts[index] = damaged(draw, parts[index])
    return parts


def _forged(alg: MlDsa, draw: Random) -> list[bytes]:
    scheme, msg = _scheme(alg), draw.randbytes(draw.randrange(40))
    rho = reference.keys(alg)[0][:RHO_BYTES]
    pk = rho.ljust(alg.public_key_bytes, b"\0")
    z = _response(alg, draw)
    hints = _hints(alg, draw)
    meant, written = hints, hints
    for _ in range(draw.choice([0, 0, 1, 1, 2])):
        written = _misencoded(alg, draw, written)
        meant = draw.choice([meant, written])

    transformed = scheme.M.bit_unpack_z(z, alg.l, scheme.gamma_1).to_ntt()
    w = (scheme._expand_matrix_from_seed(rho) @ transformed).from_ntt()
    w1 = _read_leniently(alg, meant).use_hint(w, 2 * scheme.gamma_2)
    mu = scheme._h(scheme._h(pk, alg.tr_bytes) + (msg if alg.round3 else reference.pure(msg)), 64)
    commitment_bytes = alg.signature_bytes - len(z) - len(written)
    commitment = scheme._h(mu + w1.bit_pack_w(scheme.gamma_2), commitment_bytes)
    return [pk, msg, commitment + z + written]


def _response(alg: MlDsa, draw: Random) -> bytes:
    gamma1 = _scheme(alg).gamma_1
    most = gamma1 - _scheme(alg).beta - 1
    size = alg.l * COEFFICIENTS
    z = draw.choices(draw.choice([range(-most, most + 1), (-most, most), (-1, 0, 1)]), k=size)
    for _ in range(draw.randrange(3)):
        z[place(draw, size)] = draw.choice([most, -most])
    if draw.randrange(4) == 0:
        over = draw.choice([most + 1, draw.randrange(most + 1, gamma1)])
        z[place(draw, size)] = draw.choice([over, -over, over, -over, gamma1])
    return bytes(packed([gamma1 - value for value in z], gamma1.bit_length()))


def _hints(alg: MlDsa, draw: Random) -> bytes:
    """A right encoding, with rows that may be empty or hold every hint."""
    omega = _scheme(alg).omega
    total = draw.choice([0, 1, omega - 1, omega, draw.randint(0, omega)])
    used = draw.choices(draw.sample(range(alg.k), draw.randint(1, alg.k)), k=total)
    rows = [
        sorted({place(draw, COEFFICIENTS) for _ in range(count)})
        if count < 4
        else sorted(draw.sample(range(COEFFICIENTS), count))
        for count in map(used.count, range(alg.k))
    ]
    indices = bytes(index for row in rows for index in row)
    return indices.ljust(omega, b"\0") + bytes(accumulate(map(len, rows)))


def _misencoded(alg: MlDsa, draw: Random, hints: bytes) -> bytes:
    indices, counts = list(hints[: -alg.k]), list(hints[-alg.k :])
    omega = len(indices)
    used = min(max(counts[-1], 2), omega)
    at, row = place(draw, used - 1), draw.randrange(alg.k)
    match draw.randrange(6):
        case 0:
            indices[at], indices[at + 1] = indices[at + 1], indices[at]
        case 1:
            indices = (indices[: at + 1] + indices[at:])[:omega]
            counts = [(count + (count > at)) % 256 for count in counts]
        case 2:
            indices[draw.choice([min(used, omega - 1), place(draw, omega)])] ^= 1 << draw.randrange(
                8
            )
        case 3:
            counts[row] = draw.choice([0, counts[row] - 1, counts[row] + 1, omega + 1]) % 256
        case 4:
            counts[row:] = [count | draw.choice([0x40, 0x80]) for count in counts[row:]]
        case _:
            return damaged(draw, hints)
    return bytes(indices + counts)


def _read_leniently(alg: MlDsa, hints: bytes) -> Any:
    """The hints that a decoder with no checks would find."""
    scheme, indices = _scheme(alg), hints[: -alg.k]
    rows = [indices[start:end] for start, end in pairwise([0, *hints[-alg.k :]])]
    return scheme.M.vector([scheme.R([int(i in row) for i in range(COEFFICIENTS)]) for row in rows])


def _private_key(device: Device, alg: MlDsa, draw: Random) -> str:
    pk, sound = reference.keys(alg)
    s1, t0, bits = reference.s1_offset(alg), reference.t0_offset(alg), (2 * alg.eta).bit_length()
    if draw.randrange(2):
        index = place(draw, (alg.k + alg.l) * COEFFICIENTS)
        sk = reference.with_secret_coefficient(alg, index, draw.randrange(2**bits))
    else:
        start, end = draw.choice(list(pairwise([0, RHO_BYTES, reference.TR_OFFSET, s1, t0])))
        if draw.randrange(3) == 0:  # A long run of extremes in t0 would make signing endless.
            start = t0 + place(draw, len(sound) - t0)
            end = start + 2
        sk = sound[:start] + damaged(draw, sound[start:end]) + sound[end:]

    in_range = max(unpacked(sk[s1:t0], bits)) <= 2 * alg.eta
    # Every part but K follows from the others.
    consistent = all(sk[part] == sound[part] for part in (slice(32), slice(64, None)))
    checking, got = draw.randrange(3) > 0, None
    try:
        got = device.public_key(alg, sk) if checking else device.sign(alg, sk, b"", rnd=bytes(32))
    except BadKeyError:
        expect(consistent if checking else in_range, False, f"a refused {alg} key's soundness")
        return "bad key"
    if checking:
        expect(got, pk if consistent else None, f"{alg}'s key check")
    else:
        wanted = reference.sign_counting(alg, sk, b"")[0] if in_range else None
        expect(got, wanted, f"{alg}'s signature under a changed key")
    return "usable key"
