"""Packets that are cut, stretched or sent with the wrong command, against docs/ports.md.

The harness holds the ports to their rules in every cycle, and has a watchdog.
"""

from dataclasses import replace
from random import Random

from signet.backends.sim.simulator import Burst, Observation, Simulator
from signet.device import capabilities
from signet.spec.algorithms import ALGORITHMS, FALCON, ML_DSA_FAMILY
from signet.spec.ports import BEAT_BYTES, Command, Mode, Op, Status
from signet.spec.presets import Preset
from verification.fuzz.campaign import expect
from verification.fuzz.mutation import place
from verification.support import falcon_reference, reference

_VERIFYING = (Op.VERIFY, Op.VERIFY_LOADED)


def case(engine: Simulator, build: Preset, draw: Random) -> str:
    kinds = [_any_command]
    kinds += [_falcon] * bool(build["Falcon"]) + [_ml_dsa, _ml_dsa] * bool(build.operations)
    return draw.choice(kinds)(engine, build, draw).name.lower().replace("_", " ")


def _send(engine: Simulator, draw: Random, command: Command, data: bytes) -> Observation:
    """A packet that fills its last beat ends there, or on an empty one."""
    count = len(data) % BEAT_BYTES or (draw.choice([0, BEAT_BYTES]) if data else 0)
    return engine.execute_bursts(command, [Burst(data + bytes(BEAT_BYTES - count), count)])


def _cut_or_stretched(draw: Random, data: bytes, boundary: int) -> bytes:
    near = draw.choice([boundary, len(data)]) + draw.randint(-9, 9)
    length = draw.choice([len(data), max(near, 0), place(draw, 2 * len(data))])
    return (data + draw.randbytes(max(length - len(data), 0)))[:length]


def _ml_dsa(engine: Simulator, build: Preset, draw: Random) -> Status:
    alg = draw.choice([each for each in ML_DSA_FAMILY if each in build.algorithms])
    op = draw.choice(reference.ops_of(build))
    context = b"" if alg.round3 else draw.choice([b"", b"a context"])
    exchange = reference.exchange(alg, op, b"a message", context)
    exchange.prepare(engine)
    command, packet = exchange.request()
    head, whole = packet.head, reference.flatten(packet)
    if draw.randrange(10) == 0:
        beats = whole + bytes(-len(whole) % BEAT_BYTES)
        reply = engine.execute_bursts(command, [Burst(beats, draw.randint(BEAT_BYTES + 1, 15))])
        expect(reply.status, Status.INPUT_LONG, f"{op.name} with a byte count over 8")
        return reply.status

    data = _cut_or_stretched(draw, whole, len(head))
    reply = _send(engine, draw, command, data)
    if data == whole:
        allowed = {Status.OK}
        exchange.check(reply)
    elif len(data) < (len(head) + len(context) if head else len(whole)):
        allowed = {Status.INPUT_SHORT}
    elif not head:
        allowed = {Status.INPUT_LONG}
    else:
        allowed = {Status.INVALID if op in _VERIFYING else Status.OK}
        if len(data) == len(head):  # Without its empty beat there is no message at all.
            allowed.add(Status.INPUT_SHORT)
        if reply.status == Status.OK and op not in _VERIFYING:
            msg, more = data[len(head) + len(context) :], [context] * (not alg.round3)
            sound = reference.scheme(alg).verify(reference.keys(alg)[0], msg, reply.output, *more)
            expect(sound, True, f"dilithium-py's verdict on {op.name}")
    what = f"{alg} {op.name} on {len(data)} of {len(whole)} bytes, which gave {reply.status.name}"
    expect(reply.status in allowed, True, what)
    return reply.status


def _falcon(engine: Simulator, build: Preset, draw: Random) -> Status:
    # Zeros at the message's start could pass for padding.
    signed = falcon_reference.signed(draw.choice(FALCON), draw.choice([b"a message", bytes(900)]))
    sig = signed.signature(draw.choice(falcon_reference.FORMATS))
    command, packet = signed.request(sig)
    whole = reference.flatten(packet)
    if draw.randrange(2):
        data = _cut_or_stretched(draw, whole, len(packet.head))
    else:
        lengths = [len(sig) ^ 1 << draw.randrange(64), len(sig) + draw.randint(-9, 9)]
        length = draw.choice([*lengths, draw.randrange(4096), signed.alg.padded_signature_bytes])
        data = length.to_bytes(BEAT_BYTES, "little") + whole[BEAT_BYTES:]
    status = _send(engine, draw, command, data).status

    claimed = int.from_bytes(data[:BEAT_BYTES], "little")
    before = len(packet.head) - len(sig) - -len(sig) % BEAT_BYTES
    needed = before + claimed + -claimed % BEAT_BYTES
    # The filler is zeros, so a length that reaches the padded one within it is right too.
    padded = claimed == signed.alg.padded_signature_bytes >= len(sig) and needed == len(packet.head)
    unpadded = claimed == len(signed.signature()) < len(sig) and needed == len(packet.head)
    if data[BEAT_BYTES:] == whole[BEAT_BYTES:] and (data == whole or padded or unpadded):
        allowed = {Status.OK}
    elif len(data) == needed or claimed > len(sig):  # It stops following a malformed signature.
        allowed = {Status.INVALID, Status.INPUT_SHORT}
    else:
        allowed = {Status.INPUT_SHORT if len(data) < needed else Status.INVALID}
    what = f"{signed.alg} on {len(data)} bytes that claim {claimed}, which gave {status.name}"
    expect(status in allowed, True, what)
    return status


def _any_command(engine: Simulator, build: Preset, draw: Random) -> Status:
    """Noise under any command ends, and is never a valid signature."""
    command = Command(*(draw.randrange(size) for size in (16, 16, 4, 256)))
    if draw.randrange(2):
        command = replace(command, op=draw.randrange(5), alg=draw.choice(build.algorithms).code)
    length = draw.choice([32, 64 + draw.randrange(300), 1024, 2048, draw.randrange(9000)])
    data = draw.choice([draw.randbytes(length), bytes(length), b"\xff" * length])
    if command.op in (Op.SHAKE128, Op.SHAKE256):  # It would give up to 4 GiB, as it was asked.
        data = data[:2] + bytes(2) + data[4:]
    status = _send(engine, draw, command, data).status

    alg = next((each for each in ALGORITHMS if each.code == command.alg), None)
    refused = alg is None or capabilities.lack(build, command.op, alg) is not None
    refused &= not (build["Kernels"] and command.alg == 3 and command.op < 3)  # SHA3
    with_message = (Op.SIGN, Op.SIGN_FROM_SEED, Op.SIGN_LOADED, *_VERIFYING)
    if getattr(alg, "round3", False) and command.op in with_message:
        refused |= command.mode < Mode.INTERNAL
    expect(status == Status.BAD_COMMAND, refused, f"the refusal of {command}")
    expect(status == Status.OK and command.op in _VERIFYING, False, f"noise passing {command}")
    return status
