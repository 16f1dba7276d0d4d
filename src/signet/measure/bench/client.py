"""A client's whole job: a certificate under its root, then a message under that certificate."""

from typing import NamedTuple

from signet.device import Device
from signet.measure import samples
from signet.pki.chain import Chain, SignedMessage
from signet.spec.algorithms import Algorithm
from signet.spec.errors import SignetError


class Job(NamedTuple):
    certificate_cycles: int
    message_cycles: int
    certificate_bytes: int
    signature_bytes: int

    @property
    def cycles(self) -> int:
        return self.certificate_cycles + self.message_cycles

    @property
    def transmitted_bytes(self) -> int:
        """Besides the message. The client has the root already."""
        return self.certificate_bytes + self.signature_bytes


def run(device: Device, alg: Algorithm) -> Job:
    sample = samples.load(alg)
    signed = SignedMessage(*sample.first)
    report = Chain([sample.root], [sample.certificate]).verify(device, signed, ignore_dates=True)
    if not report.ok:
        raise SignetError(f"{alg} gave the wrong answer for the sample certificate or message")
    _, certificate, message = report.links
    sizes = len(sample.certificate.der), len(signed.signature)
    return Job(certificate.cycles, message.cycles, *sizes)
