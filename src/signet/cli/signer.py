"""The private key of a command that puts its public key beside the signature."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from signet.cli import operation
from signet.device import Device
from signet.pki import keys
from signet.spec.algorithms import ML_DSA, RND_BYTES, Algorithm
from signet.spec.errors import InputError


class Signer(NamedTuple):
    device: Device
    key: keys.PublicKey
    sign: Callable[[bytes], bytes]

    @property
    def work(self) -> str:
        """Of the last signature."""
        return f"{self.key.scheme}, {self.device.cycles:,} cycles"


def add_key(parser: ArgumentParser) -> None:
    key = parser.add_mutually_exclusive_group(required=True)
    key.add_argument("--key", metavar="FILE", help="the private key")
    key.add_argument(
        "--kept-key", action="store_true", help="use the key of 'signet soc keep' on --device"
    )


def add_deterministic(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--deterministic",
        action="store_true",
        help="give the same signature every time (default: hedged, but for Dilithium)",
    )


@contextmanager
def opened(args: Namespace, trace: Path | None) -> Iterator[Signer]:
    """If the build can verify, the engine checks each signature before it is given out."""
    rnd = bytes(RND_BYTES) if args.deterministic else None
    if args.kept_key:
        with operation.open_port(args) as soc:
            kept = operation.kept_key(soc)
            _require_ml_dsa(kept.algorithm, args.alg)
            key = keys.PublicKey(kept.algorithm, kept.public_key())
            yield Signer(soc, key, partial(kept.sign, rnd=rnd, verify=_checked(soc, key)))
        return
    private = operation.read_key(keys.PrivateKey, args.key, args.alg)
    _require_ml_dsa(private.algorithm, args.alg)
    with operation.open_device(args, trace) as device:
        with operation.blaming(args.key):
            key = private.check(device)
        sign = partial(device.sign, key.algorithm, private.raw, rnd=rnd, prehash=key.prehash)
        yield Signer(device, key, partial(sign, verify=_checked(device, key)))


def _checked(device: Device, key: keys.PublicKey) -> bytes | bool:
    return "verify" in device.preset.operations and key.raw


def _require_ml_dsa(algorithm: Algorithm, wanted: Algorithm | None) -> None:
    if algorithm not in ML_DSA or wanted not in (None, algorithm):
        raise InputError(f"this needs a key of {wanted or 'ML-DSA'}, not of {algorithm}")
