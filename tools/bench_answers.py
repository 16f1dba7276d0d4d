"""Writes the known answers of the exported test bench. Run it as `python -m tools.bench_answers`.

They come from dilithium-py, PQClean and hashlib. No library has qTESLA, so its answers are those of
`full`, which the tests hold to the designers' own.
"""

import hashlib
import json
import random
from base64 import b64encode
from collections.abc import Iterator

from signet import Device
from signet.device import protocol
from signet.device.protocol import Request
from signet.flow.export import testbench
from signet.measure import samples
from signet.schemes import COMMANDS
from signet.schemes.kernels.commands import SHA3
from signet.spec import packets
from signet.spec.algorithms import DILITHIUM, FALCON, QTESLA, Algorithm
from signet.spec.ports import KERNELS, Op, Status
from tests.engine.test_kernels import example
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, SEED

Answer = tuple[Request, bytes, Status]


def message(text: bytes) -> protocol.MessageSegment:
    return protocol.external_message(text, b"", None)


def key_pair(alg: Algorithm, pk: bytes, sk: bytes) -> bytes:
    """A part that both keys hold comes out once."""
    layout = COMMANDS[Op.KEYGEN, alg.code].gives
    once = [part._replace(places=dict([next(iter(part.places.items()))])) for part in layout]
    return packets.pack(once, {"pk": pk, "sk": sk})


def verdicts(alg: Algorithm, pk: bytes, text: bytes, signature: bytes) -> Iterator[Answer]:
    for signed, status in ((text, Status.OK), (text + b"!", Status.INVALID)):
        yield protocol.verify(alg, pk, signature, message(signed)), b"", status


def ml_dsa() -> Iterator[Answer]:
    alg = ML_DSA_44
    text, (pk, sk) = reference.message_with_attempts(alg, 2), reference.keys(alg)
    signature = reference.sign(alg, text)
    yield protocol.keygen(alg, SEED), key_pair(alg, pk, sk), Status.OK
    for op in (Op.SIGN, Op.SIGN_FROM_SEED, Op.CHECK_KEY, Op.LOAD_PRIVATE_KEY, Op.SIGN_LOADED):
        exchange = reference.exchange(alg, op, text)
        yield exchange.request(), exchange.expected, Status.OK
    yield from verdicts(alg, pk, text, signature)
    yield protocol.load_public_key(alg, pk), b"", Status.OK
    for signed, status in ((text, Status.OK), (text + b"!", Status.INVALID)):
        yield protocol.verify_loaded(alg, signature, message(signed)), b"", status


def others() -> Iterator[Answer]:
    alg, text = DILITHIUM[0], samples.MESSAGE
    yield from verdicts(alg, reference.keys(alg)[0], text, reference.sign(alg, text))
    falcon = samples.load(FALCON[0])
    yield from verdicts(FALCON[0], falcon.key.raw, *falcon.first)
    for kernel in KERNELS:
        request, output = example(kernel, random.Random(kernel))
        yield Request(*request), output, Status.OK
    for each in SHA3:
        digest = hashlib.new(each.name.lower().replace("-", "_"), text).digest()
        yield protocol.hash(each.name, text), digest, Status.OK


def qtesla() -> Iterator[Answer]:
    alg, text = QTESLA[0], samples.MESSAGE
    with Device.open(preset="full") as device:
        pk, sk = device.keygen(alg, SEED)
        signature = device.sign(alg, sk, text, rnd=DETERMINISTIC)
    yield protocol.keygen(alg, SEED), key_pair(alg, pk, sk), Status.OK
    yield protocol.sign(alg, sk, DETERMINISTIC, message(text)), signature, Status.OK
    yield from verdicts(alg, pk, text, signature)


def main() -> None:
    cases = []
    for (command, packet), output, status in (*ml_dsa(), *others(), *qtesla()):
        title = COMMANDS[command.op, command.alg].title
        name = title + " (refuses)" * (status == Status.INVALID)
        data = {"in": reference.flatten(packet), "out": output}
        encoded = {part: b64encode(value).decode() for part, value in data.items()}
        cases.append({"name": name, **vars(command), "status": status, **encoded})
    testbench.ANSWERS.write_text(json.dumps(cases, indent=1) + "\n")


if __name__ == "__main__":
    main()
