"""Writes the package's samples anew. Run it as `python -m tools.make_samples`.

The signers are PQClean and `cryptography`. Both draw fresh randomness, so the files change.
The digests do not. ML-DSA's are dilithium-py's. No library has qTESLA, so its digests are those of
`full`, which the tests hold to the designers' known answers.
"""

import base64
import hashlib
import json

from signet import Device
from signet.measure import samples
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA, Algorithm
from verification.support import pki, reference

# A Falcon signature's length, and so its cycles, vary. The benchmark takes their mean.
FALCON_MESSAGES = 16


def main() -> None:
    for alg in ML_DSA + FALCON:
        root = pki.issue("Signet sample root", pki.key(alg, "root"))
        signer = pki.issue("Signet sample signer", pki.key(alg, "signer"), root, pki.SIGNER)
        messages = [f"{n:032d}" for n in range(FALCON_MESSAGES if alg in FALCON else 1)]
        sample = {
            "generated_by": "tools/make_samples.py",
            "root": text(root.der),
            "certificate": text(signer.der),
            "signatures": {each: text(signer.key.sign(each.encode())) for each in messages},
        }
        (samples.FOLDER / f"{alg}.json").write_text(json.dumps(sample, indent=1) + "\n")
    write_digests()


def write_digests() -> None:
    known = {alg.name: digests(alg) for alg in ML_DSA + QTESLA}
    samples.DIGESTS.write_text(json.dumps(known, indent=1) + "\n")


def digests(alg: Algorithm) -> dict[str, str]:
    if alg in ML_DSA:
        pk, sk = reference.keys(alg, samples.SEED)
        signature = reference.scheme(alg).sign(sk, samples.MESSAGE, deterministic=True)
    else:
        with Device.open(preset="full") as device:
            pk, sk = device.keygen(alg, samples.SEED)
            signature = device.sign(alg, sk, samples.MESSAGE, rnd=reference.DETERMINISTIC)
    parts = {"keys": pk + sk, "signature": signature}
    return {name: hashlib.sha256(data).hexdigest() for name, data in parts.items()}


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


if __name__ == "__main__":
    main()
