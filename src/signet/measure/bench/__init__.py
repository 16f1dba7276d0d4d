"""Measures a device's cycles, and sets them beside its limits and the published designs."""

from pathlib import Path

from signet.device import Device
from signet.measure.bench import client, inputs, measure, qtesla
from signet.measure.bench.report import Report
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA

__all__ = ["Report", "run"]


def run(device: Device, vectors: Path | None = None) -> Report:
    """`vectors` is mldsa-benchmark.jsonl.gz or its folder; without it, messages are picked.

    Falcon's signatures are always the package's samples, and qTESLA's means are always over
    picked inputs. Its known answer 0 is added if `vectors` leads to its files.
    """
    sets = QTESLA if device.preset.has(QTESLA) else ()
    first = {}
    if vectors is None:
        known, source = {}, "messages picked for the expected mean of attempts"
    else:
        path = vectors / inputs.FILE_NAME if vectors.is_dir() else vectors
        known, source = inputs.read(path), f"the messages of {path.name}"
        first = {alg: qtesla.first_case(path.parent, alg) for alg in sets}
    built = device.preset.operations
    results = []
    with inputs.Maker(device) as maker:
        for alg in ML_DSA if built else ():
            signed = [] if built == ("keygen",) else known.get(alg) or maker.picked(alg)
            # The public messages for ML-DSA-65 all take two attempts or more.
            single = maker.with_attempts(alg, 1) if "sign" in built else None
            results.append(measure.run(device, alg, signed, single))
    if device.preset.has(FALCON):
        results += [measure.run(device, each, inputs.sampled(each), None) for each in FALCON]
    verifying = [result.alg for result in results if "verify" in result.operations]
    clients = {alg: client.run(device, alg) for alg in verifying}
    results += [qtesla.run(device, alg, first.get(alg)) for alg in sets]
    return Report(device.preset, source, results, clients)
