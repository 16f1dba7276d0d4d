"""ML-DSA's and Dilithium's commands."""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntFlag

from signet.spec.algorithms import (
    K_BYTES,
    ML_DSA,
    ML_DSA_FAMILY,
    RHO_BYTES,
    RND_BYTES,
    SEED_BYTES,
    SHARED_SEED_BYTES,
    T0_ROW_BYTES,
    T1_ROW_BYTES,
    MlDsa,
)
from signet.spec.commands import SHAKE256_WORDS, Descriptor, Entry, Need, Rights, hashing
from signet.spec.packets import MESSAGE, Segment, whole
from signet.spec.ports import BEAT_BYTES, Mode, Op, Status

_KEYGEN = Need("key generation", ("KeyGen",))
_SIGN = Need("signing", ("Sign",))
_VERIFY = Need("ML-DSA verification", ("Verify",))
_PRIVATE_KEYS = Need("operation on private keys", ("KeyGen", "Sign"))
_CACHE = Need("loaded keys", ("KeyCache",))
_ROUND3 = Need("round-3.1 Dilithium", ("Round3",))
_MASKED = Need("masking, and so no keys in shares", ("Masked",))

_SECRET = Rights(refusal=Status.BAD_KEY)
_PUBLIC = Rights(public_data=True, refusal=Status.INVALID)


class Flag(IntFlag):
    """Three commands share the program that derives a key, and these tell them apart."""

    GENERATING = 1
    SIGNING = 2
    CHECKING = 4
    FROM_SEED = 8


def key_pair(alg: MlDsa) -> Iterator[Segment]:
    """Key generation sends each part of the two keys as soon as it is known."""
    tr = RHO_BYTES + K_BYTES
    s1 = tr + alg.tr_bytes
    t0 = s1 + (alg.l + alg.k) * alg.secret_row_bytes
    yield Segment("rho", RHO_BYTES, {"pk": 0, "sk": 0})
    yield Segment("K", K_BYTES, {"sk": RHO_BYTES})
    yield Segment("s1, s2", t0 - s1, {"sk": s1})
    for i in range(alg.k):
        yield Segment("t1[i]", T1_ROW_BYTES, {"pk": RHO_BYTES + i * T1_ROW_BYTES})
        yield Segment("t0[i] for each row i", T0_ROW_BYTES, {"sk": t0 + i * T0_ROW_BYTES})
    yield Segment("tr", alg.tr_bytes, {"sk": tr})


def _commands(alg: MlDsa) -> Iterator[Descriptor]:
    level = next(each for each in ML_DSA if each.k == alg.k)
    seed, rnd = whole("seed", "seed", SEED_BYTES), whole("rnd", "rnd", RND_BYTES)
    pk = whole("public key", "pk", alg.public_key_bytes)
    sk = whole("private key", "sk", alg.private_key_bytes)
    sig = whole("signature", "sig", alg.signature_bytes)
    rho = Segment("rho", RHO_BYTES, {"pk": 0})
    t1 = Segment("t1", alg.k * T1_ROW_BYTES, {"pk": RHO_BYTES})

    def command(
        op: Op,
        section: str,
        needs: tuple[Need, ...],
        takes: tuple[Segment, ...],
        gives: tuple[Segment, ...],
        rights: Rights,
        flags: int = 0,
    ) -> Descriptor:
        settings = hashing(SHAKE256_WORDS, prefixed=True, flags=flags, alternate=alg.round3)
        if sig in gives:
            tail = alg.signature_bytes % BEAT_BYTES
            settings = replace(
                settings, nonce_step=alg.l, ring_step=alg.ring_turns, tail_bytes=tail
            )
        return Descriptor(
            op,
            alg,
            (_ROUND3, *needs) if alg.round3 else needs,
            Entry(section, op, level),
            {"mldsa": ("load", "matrix", "store", "mask_hash")},
            takes,
            gives,
            rights,
            settings,
            # Dilithium has no context, and puts nothing before its message.
            (Mode.INTERNAL, Mode.MU) if alg.round3 and MESSAGE in takes else tuple(Mode),
        )

    # fmt: off
    yield command(Op.KEYGEN, "private_key", (_KEYGEN,), (seed,), tuple(key_pair(alg)),
                  replace(_SECRET, takes_stored_seed=True),
                  Flag.GENERATING | Flag.FROM_SEED)
    yield command(Op.SIGN, "private_key", (_SIGN,), (sk, rnd, MESSAGE), (sig,), _SECRET)
    yield command(Op.SIGN_FROM_SEED, "private_key", (_SIGN,), (seed, rnd, MESSAGE), (sig,),
                  replace(_SECRET, takes_stored_seed=True, public_output=True),
                  Flag.SIGNING | Flag.FROM_SEED)
    yield command(Op.VERIFY, "verify", (_VERIFY,), (rho, sig, t1, MESSAGE), (), _PUBLIC)
    yield command(Op.CHECK_KEY, "private_key", (_PRIVATE_KEYS,), (sk,), (pk,), _SECRET,
                  Flag.CHECKING)
    yield command(Op.LOAD_PRIVATE_KEY, "sign_loaded", (_SIGN, _CACHE), (sk,), (),
                  replace(_SECRET, loads_key=True, key_is_private=True))
    yield command(Op.SIGN_LOADED, "sign_loaded", (_SIGN, _CACHE), (rnd, MESSAGE), (sig,),
                  replace(_SECRET, uses_loaded_key=True, key_is_private=True))
    yield command(Op.LOAD_PUBLIC_KEY, "verify_loaded", (_VERIFY, _CACHE), (pk,), (),
                  replace(_PUBLIC, loads_key=True))
    yield command(Op.VERIFY_LOADED, "verify_loaded", (_VERIFY, _CACHE), (sig, MESSAGE), (),
                  replace(_PUBLIC, uses_loaded_key=True))
    # fmt: on


def _in_shares(plain: Descriptor) -> Descriptor:
    """The alternate variant of a masked build's programs, which has no Dilithium."""
    alg = plain.alg
    assert isinstance(alg, MlDsa)
    longer = {
        "seed": SHARED_SEED_BYTES,
        "private key": alg.private_key_bytes + alg.second_share_bytes,
    }
    key, *rest = plain.takes
    gives = plain.gives
    if plain.op == Op.KEYGEN:
        second = Segment("share 1", alg.second_share_bytes, {"sk": alg.private_key_bytes})
        gives = (*gives[:-1], second, gives[-1])
    return replace(
        plain,
        needs=(_MASKED, *plain.needs),
        takes=(key._replace(label=f"{key.label} in shares", size=longer[key.label]), *rest),
        gives=gives,
        settings=replace(plain.settings, alternate=True),
        in_shares=True,
    )


_PLAIN = [command for alg in ML_DSA_FAMILY for command in _commands(alg)]
COMMANDS = (
    *_PLAIN,
    *(_in_shares(each) for each in _PLAIN if each.alg in ML_DSA and each.op <= Op.SIGN_FROM_SEED),
)
