"""One job: checks a build's answers, counts its cycles, and synthesizes it."""

import random
import tempfile
from pathlib import Path
from typing import cast

from signet.backends.sim import simulator
from signet.device import Device
from signet.flow.synth import xilinx
from signet.measure import bench, ntt_bench
from signet.measure.bench import inputs
from signet.measure.explore import answers
from signet.measure.explore.answers import Vectors
from signet.measure.explore.results import Area, Operation, Result, Timing
from signet.measure.explore.space import BUTTERFLIES, Build
from signet.ntt.core import Core
from signet.spec import ntt_design as ntt
from signet.spec.errors import SignetError
from signet.spec.ntt_ring import Ring

#: The NTT core's work, in the place of an algorithm.
TRANSFORM = "NTT-256"


def run(build: Build, rtl_hash: str, public: Vectors | None) -> Result:
    """`rtl_hash` is that of whoever asks, who may be on another machine."""
    if rtl_hash != build.rtl_hash():
        raise SignetError("the worker has other RTL: install the same Signet on it")
    result = Result(
        build, rtl_hash, public_vectors=public is not None, design_key=build.design_key()
    )
    # Simulation comes first, since a wrong answer makes synthesis pointless.
    area = _core(result) if build.is_ntt else _engine(result, public)
    result.area = Area(area.lut, area.ff, area.dsp, area.bram, area.delay_ns)
    result.tools = f"{simulator.version()}, {area.tool}"
    return result


def _engine(result: Result, public: Vectors | None) -> xilinx.Report:
    preset = result.build.design
    with Device.open(preset=preset) as device, tempfile.TemporaryDirectory() as folder:
        result.known_answers = answers.check(device, public)
        if public:
            Path(folder, inputs.FILE_NAME).write_bytes(public.benchmark)
        report = bench.run(device, Path(folder) if public else None)
    for each in report.results:
        loaded = {f"{name}-loaded": measured.use for name, measured in each.loaded.items()}
        result.timings[each.alg.name] = {
            cast(Operation, name): Timing(round(measured.cycles, 1), measured.wipe_cycles)
            for name, measured in {**each.operations, **loaded}.items()
        }
    return xilinx.run(preset)


def _core(result: Result) -> xilinx.Report:
    build, q = ntt.Build(result.build.params[BUTTERFLIES]), ntt_bench.MODULUS
    a, b = (random.Random(seed).choices(range(q), k=build.max_degree) for seed in (0, 1))
    with Core(Ring(q), build) as core:
        if core.multiply(a, b) != _schoolbook(a, b, q):
            raise SignetError("wrong answer: a product of two polynomials")
    cycles = ntt_bench.cycles(build)
    steps: tuple[Operation, ...] = ("forward", "inverse", "pointwise")
    result.known_answers = 1
    result.timings[TRANSFORM] = {step: Timing(cycles[step]) for step in steps}
    return ntt_bench.area(build)


def _schoolbook(a: list[int], b: list[int], q: int) -> list[int]:
    """Modulo x^n + 1, where a term that wraps around changes its sign."""
    places = range(len(a))
    return [sum(a[i] * b[k - i] * (1 if i <= k else -1) for i in places) % q for k in places]
