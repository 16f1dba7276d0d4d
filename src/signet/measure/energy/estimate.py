"""Runs each operation on the netlist, and prices what switched."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tabulate import tabulate

from signet.device import Device
from signet.flow.synth import asic, opensta
from signet.measure.bench import floor, inputs, qtesla
from signet.measure.bench.report import TITLES
from signet.measure.energy import netlist
from signet.measure.energy.gates import GateSimulator
from signet.spec.algorithms import FALCON, QTESLA, SEED_BYTES, Algorithm
from signet.spec.errors import SignetError
from signet.spec.presets import Operation, Preset

#: The library has no RAMs, so this is assumed: a bit read or written, in cycles of a flip-flop.
MEMORY_BIT_IN_CLOCKS = 4


class Figures(NamedTuple):
    cycles: int  # with the wipe
    attempts: int
    logic_uj: float
    clock_uj: float
    memory_uj: float

    @property
    def uj(self) -> float:
        return self.logic_uj + self.clock_uj + self.memory_uj


@dataclass(frozen=True)
class Report:
    cells: asic.Report
    alg: Algorithm
    operations: Mapping[Operation, Figures]
    ok = True  # It has no limits.

    def json(self) -> dict[str, Any]:
        return {
            **{key: self.cells.json()[key] for key in ("preset", "ok", "tools", "library")},
            "alg": self.alg.name,
            "operations": {
                name: {**figures._asdict(), "uj": figures.uj}
                for name, figures in self.operations.items()
            },
        }

    def text(self) -> str:
        rows = [[TITLES[name], *figures, figures.uj] for name, figures in self.operations.items()]
        headers = ("", "Cycles", "Attempts", "Logic", "Clock", "Memory", "Sum")
        cells = self.cells
        return "\n\n".join(
            [
                f"Microjoules of {self.alg} on {cells.preset.name} in {cells.library.name}, "
                "each with its wipe",
                tabulate(rows, headers, floatfmt=",.1f", intfmt=","),
                f"An estimate for comparing builds, by {cells.tools}: it has no wires, glitches,\n"
                "clock tree or clock gating, and the memories' share is assumed.",
            ]
        )


def run(preset: Preset, alg: Algorithm, liberty_file: Path | None = None) -> Report:
    cells = asic.run(preset, liberty_file)
    gates = netlist.read(cells.folder, cells.library)
    prices = opensta.energies(cells.folder)
    of_a_toggle = [prices[g.cell].each_toggle if g.cell else 0 for g in gates.gates.values()]
    of_a_cycle = sum(price.each_cycle for price in prices.values())
    of_a_bit = MEMORY_BIT_IN_CLOCKS * of_a_cycle / len(gates.flip_flops)

    simulator, operations = GateSimulator(gates), {}
    with Device(simulator, preset) as device:
        for name, right in _perform(device, alg):
            if not right:
                raise SignetError(f"the netlist's {TITLES[name].lower()} differs from the RTL's")
            joules = (
                float(np.dot(simulator.toggles, of_a_toggle)),
                simulator.cycles * of_a_cycle,
                simulator.bits_accessed * of_a_bit,
            )
            cycles = device.cycles + device.wipe_cycles
            operations[name] = Figures(cycles, device.attempts, *(1e6 * each for each in joules))
    return Report(cells, alg, operations)


def _perform(device: Device, alg: Algorithm) -> Iterator[tuple[Operation, bool]]:
    """The signature is one that takes the expected attempts, rounded, as the RTL makes it."""
    if alg in FALCON:
        signed = inputs.sampled(alg)[0]
    else:
        expected = qtesla if alg in QTESLA else floor
        attempts = min(round(expected.EXPECTED_ATTEMPTS[alg.name]), device.preset["MaxAttempts"])
        with Device.open(preset=device.preset) as rtl, inputs.Maker(rtl) as maker:
            signed = maker.with_attempts(alg, attempts)
    pk, sk, message, signature, *_ = signed
    for name in device.preset.operations_of(alg):
        if name == "keygen":
            yield name, device.keygen(alg, bytes(SEED_BYTES)) == (pk, sk)
        elif name == "sign":
            yield name, device.sign(alg, sk, message, rnd=inputs.DETERMINISTIC) == signature
        else:
            yield name, device.verify(alg, pk, message, signature)
