"""Each check of `make leakage`, with its controls. A row that is not `ok` fails the command."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from verification.leakage import bench, controls, netlist, ttest
from verification.leakage.gadgets import GADGETS
from verification.leakage.probing import Prober
from verification.leakage.structure import Structure


class Row(NamedTuple):
    name: str
    result: str
    ok: bool


def _clean(name: str, extent: str, findings: Sequence[str]) -> Row:
    return Row(name, "\n".join(findings[:10]) or extent, not findings)


def _control(name: str, findings: Sequence[str]) -> Row:
    return Row(f"Control: {name}", findings[0] if findings else "not found", bool(findings))


def probing() -> Iterator[Row]:
    rtl = bench.rtl()
    for gadget in GADGETS:
        prober = Prober(gadget, rtl)
        yield _clean(gadget.name, f"none of {len(prober.probes)} probes leaks", prober.findings())
    for name, (gadget, fault) in controls.FOR_PROBING.items():
        yield _control(name, Prober(gadget, fault.planted(rtl)).findings())


def _apart(name: str, structure: Structure) -> Row:
    nets = " and ".join(f"{len(side):,}" for side in structure.sides)
    extent = f"sides of {nets} nets, and {len(structure.crossings):,} crossing flip-flops"
    findings = structure.findings() if all(structure.sides) else ["it has no sides"]
    return _clean(name, extent, findings)


def structure_of_the_rtl() -> Iterator[Row]:
    planted = bench.rtl()
    yield _apart("The RTL", Structure(netlist.elaborated(bench.TOP, planted)))
    for fault, _ in controls.FOR_STRUCTURE.values():
        planted = fault.planted(planted)
    findings = Structure(netlist.elaborated(bench.TOP, planted)).findings()
    for name, (_, start) in controls.FOR_STRUCTURE.items():
        yield _control(name, [each for each in findings if each.startswith(start)])


def structure_of_the_netlist() -> Iterator[Row]:
    cells, report = netlist.synthesized(bench.TOP, bench.rtl())
    structure, before = Structure(cells), Structure(netlist.elaborated(bench.TOP, bench.rtl()))
    area = f"{report.lut:,} LUT, {report.ff:,} FF, {report.dsp} DSP, {report.bram:g} BRAM"
    yield _apart(f"{report.tool}'s netlist: {area}, {report.delay_ns} ns", structure)
    lost = sorted({*before.crossings.values()} - {*structure.crossings.values()})
    yield _clean("Its crossings", "are all the RTL's", [f"{each.name} is gone" for each in lost])


def t_test(
    pool: Executor,
    windows: Sequence[str],
    traces: int,
    seed: int,
    verdicts: dict[str, tuple[ttest.Verdict, ttest.Verdict]],
) -> Iterator[Row]:
    """`verdicts` gains each window's verdict, and that of its control."""

    def test(library: Path, window: str, count: int, *, masks: bool = True) -> ttest.Verdict:
        half = partial(ttest.half, library, window, count // 2, masks=masks)
        return ttest.verdict(*pool.map(half, (2 * seed, 2 * seed + 1)))

    def found(verdict: ttest.Verdict) -> list[str]:
        return [f"|t| = {verdict.largest:,.1f} in {verdict.register}"] * verdict.leaks

    rtl, few = bench.rtl(), min(traces, controls.MASKS_OFF_TRACES)
    masked, unmasked = bench.library(rtl), bench.library(controls.MASKS_OFF.planted(rtl))
    for window in windows:
        verdict, control = test(masked, window, traces), test(unmasked, window, few, masks=False)
        extent = f"|t| is at most {verdict.largest:.1f} at {verdict.points:,} points"
        yield _clean(
            f"{window}, {traces:,} traces of {len(verdict.by_cycle):,} cycles",
            extent,
            found(verdict),
        )
        yield _control(f"masks off, {few:,} traces", found(control))
        verdicts[window] = verdict, control
    if controls.JOINED_BIT_WINDOW in windows:
        joined = bench.library(controls.JOINED_BIT.planted(rtl))
        yield _control(
            f"one bit joined, {few:,} traces", found(test(joined, controls.JOINED_BIT_WINDOW, few))
        )
