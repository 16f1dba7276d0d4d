"""Writes src/signet/samples/*.json anew. Run it as `python -m scripts.make_samples`.

The signers are PQClean and `cryptography`. Both draw fresh randomness, so the files change.
"""

import base64
import json

from signet import samples
from signet.algorithms import FALCON, ML_DSA
from tests import pki

# A Falcon signature's length, and so its cycles, vary. The benchmark takes their mean.
FALCON_MESSAGES = 16


def main() -> None:
    for alg in ML_DSA + FALCON:
        root = pki.issue("Signet sample root", pki.key(alg, "root"))
        signer = pki.issue("Signet sample signer", pki.key(alg, "signer"), root, pki.SIGNER)
        messages = [f"{n:032d}" for n in range(FALCON_MESSAGES if alg in FALCON else 1)]
        sample = {
            "generated_by": "scripts/make_samples.py",
            "root": text(root.der),
            "certificate": text(signer.der),
            "signatures": {each: text(signer.key.sign(each.encode())) for each in messages},
        }
        (samples.FOLDER / f"{alg}.json").write_text(json.dumps(sample, indent=1) + "\n")


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


if __name__ == "__main__":
    main()
