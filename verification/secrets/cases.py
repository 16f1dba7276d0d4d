"""Every way in which a command that holds a secret can end."""

import random
import struct
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from signet.device import protocol
from signet.schemes.kernels.commands import SHA3
from signet.spec.algorithms import COEFFICIENTS, K_BYTES, RHO_BYTES, MlDsa, QTesla
from signet.spec.ports import BEAT_BYTES, KERNELS, Command, Op, Status
from verification.bench.base import Bench, Job, tries
from verification.bench.peripheral import Peripheral

_Q = 8_380_417


class Case(NamedTuple):
    name: str
    draw_job: Callable[[], Job]
    status: Status = Status.OK
    attempts: int | None = None

    def jobs(self) -> Iterator[Job]:
        """Whether an attempt fails is chance, so the caller tries these until one fits."""
        return (self.draw_job() for _ in tries(200))


def cases(
    bench: Bench, alg: MlDsa | QTesla, draw: random.Random, loads_keys: bool
) -> Iterator[Case]:
    def keygen() -> Job:
        return Job.of(protocol.keygen(alg, draw.randbytes(32)))

    seed, sk = _private_key(bench, alg, Case("key", keygen))

    def sign(key: bytes = sk) -> Job:
        message = protocol.external_message(draw.randbytes(40), b"", None)
        return Job.of(protocol.sign(alg, key, bytes(32), message))

    def resized(job: Job, size: int) -> Job:
        return replace(job, packet=(job.packet * 2)[:size])

    def with_key_there(job: Job, key: bytes, op: Op) -> Job:
        return Job(replace(job.command, op=op), job.packet.removeprefix(key), key)

    yield Case("keygen", keygen)
    yield Case("keygen, long input", lambda: resized(keygen(), 64), Status.INPUT_LONG)
    yield Case("sign", sign, attempts=2 if isinstance(alg, MlDsa) else None)
    yield Case("sign, no attempt left", sign, Status.ATTEMPT_LIMIT)
    yield Case("sign, short input", lambda: resized(sign(), len(sk) + 8), Status.INPUT_SHORT)
    if isinstance(alg, QTesla):
        yield Case("keygen, no draw left", keygen, Status.ATTEMPT_LIMIT)
        return

    s1 = RHO_BYTES + K_BYTES + alg.tr_bytes
    out_of_range, wrong_t0 = sk[:s1] + b"\xff" + sk[s1 + 1 :], sk[:-1] + bytes([sk[-1] ^ 1])
    yield Case("sign, bad key", lambda: sign(out_of_range), Status.BAD_KEY)
    yield Case("sign from a seed", lambda: sign(seed))
    yield Case("check a key", lambda: Job.of(protocol.check_key(alg, sk)))
    yield Case("check a bad key", lambda: Job.of(protocol.check_key(alg, wrong_t0)), Status.BAD_KEY)

    if isinstance(bench, Peripheral):

        def stored_keygen() -> Job:
            return Job(Command(Op.KEYGEN, alg.code), b"", seed)

        def stored_sign() -> Job:
            return with_key_there(sign(seed), seed, Op.SIGN_FROM_SEED)

        yield Case("keygen by stream", lambda: replace(keygen(), streamed=True))
        yield Case("sign by stream", lambda: replace(sign(), streamed=True))
        yield Case("stored keygen", stored_keygen)
        yield Case("stored keygen by stream", lambda: replace(stored_keygen(), streamed=True))
        yield Case("stored sign", stored_sign)
        yield Case(
            "stored sign, short input", lambda: resized(stored_sign(), 8), Status.INPUT_SHORT
        )
        yield Case("refused sign", lambda: replace(sign(), key=seed), Status.BAD_COMMAND)
    elif loads_keys:

        def load(key: bytes = sk) -> Job:
            return Job.of(protocol.load_private_key(alg, key))

        def loaded_sign() -> Job:
            return with_key_there(sign(), sk, Op.SIGN_LOADED)

        yield Case("load", load)
        yield Case("load a bad key", lambda: load(out_of_range), Status.BAD_KEY)
        yield Case("load, long input", lambda: resized(load(), len(sk) + 64), Status.INPUT_LONG)
        yield Case("loaded sign", loaded_sign, attempts=2)
        yield Case("loaded sign, no attempt left", loaded_sign, Status.ATTEMPT_LIMIT)
        yield Case(
            "loaded sign, short input", lambda: resized(loaded_sign(), 8), Status.INPUT_SHORT
        )


def kernel_jobs(draw: random.Random) -> Iterator[Job]:
    polynomials = {Op.ADD: 8, Op.NTT: 1, Op.INVERSE_NTT: 1, Op.POINTWISE: 2}
    for op in KERNELS:
        if op in polynomials:
            count = polynomials[op] * COEFFICIENTS
            packet = struct.pack(f"<{count}I", *(draw.randrange(_Q) for _ in range(count)))
        elif op == Op.EXPAND_A:
            packet = draw.randbytes(RHO_BYTES)
        else:
            packet = (500).to_bytes(BEAT_BYTES, "little") + draw.randbytes(100)
        yield Job(Command(op, 0), packet)
    yield from (Job(Command(each.op, each.alg_code), draw.randbytes(200)) for each in SHA3)


def _private_key(bench: Bench, alg: MlDsa | QTesla, keygen: Case) -> tuple[bytes, bytes]:
    replies = ((job, bench.execute(job)) for job in keygen.jobs())
    job, reply = next(each for each in replies if each[1].status == Status.OK)
    return job.packet, protocol.key_pair(alg, reply.output)[1]
