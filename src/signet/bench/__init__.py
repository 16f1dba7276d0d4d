"""Measures a device's cycles, and sets them beside its limits and the published designs."""

from pathlib import Path

from signet.algorithms import ALGORITHMS
from signet.bench import measure
from signet.bench.report import Report
from signet.device import Device

__all__ = ["Report", "run"]


def run(device: Device, vectors: Path | None = None) -> Report:
    """`vectors` is mldsa-benchmark.jsonl.gz or its folder; without it, messages are picked."""
    if vectors is None:
        results = [measure.on_picked_messages(device, alg) for alg in ALGORITHMS]
        return Report(device.preset, "messages picked for the expected mean of attempts", results)
    path = vectors / "mldsa-benchmark.jsonl.gz" if vectors.is_dir() else vectors
    known = measure.read_messages(path)
    results = [measure.on_known_messages(device, alg, known[alg]) for alg in ALGORITHMS]
    return Report(device.preset, f"the messages of {path.name}", results)
