"""Each check of `make leakage`, with its controls. A row that is not `ok` fails the command."""

import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from signet.flow import sources
from signet.flow.synth import yosys
from signet.spec import presets
from verification.leakage import controls, design, netlist, ttest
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
    rtl = design.rtl()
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
    def structure(rtl: Mapping[str, bytes]) -> Structure:
        return Structure(netlist.elaborated(design.PERIPHERAL, rtl, design.PERIPHERAL_PARAMETERS))

    planted = design.rtl()
    yield _apart("The peripheral's RTL", structure(planted))
    for fault, _ in controls.FOR_STRUCTURE.values():
        planted = fault.planted(planted)
    findings = structure(planted).findings()
    for name, (_, pattern) in controls.FOR_STRUCTURE.items():
        yield _control(name, [each for each in findings if re.match(pattern, each)])


def structure_of_the_netlist() -> Iterator[Row]:
    """The engine's netlist is the one that `signet synth` counts."""
    for top, rtl, build in (
        (sources.TOP, sources.read(), presets.MASKED),
        (design.KEY_PORT, design.rtl(), presets.Preset(design.KEY_PORT, {})),
    ):
        structure = Structure(netlist.synthesized(top, rtl, build))
        yield _apart(f"{yosys.version()}'s netlist of {top}", structure)
        before = Structure(netlist.elaborated(top, rtl, build.parameters))
        lost = sorted({*before.crossings.values()} - {*structure.crossings.values()})
        yield _clean(
            "Its crossings", "are all the RTL's", [f"{each.name} is gone" for each in lost]
        )


def t_test(
    pool: Executor,
    windows: Sequence[str],
    traces: int,
    seed: int,
    verdicts: dict[str, tuple[ttest.Verdict, ttest.Verdict]],
    keep: Path | None = None,
) -> Iterator[Row]:
    """`verdicts` gains each window's verdict, and that of its control."""

    def test(
        rtl: Mapping[str, bytes], window: str, count: int, *, masks: bool = True
    ) -> ttest.Verdict:
        library = ttest.WINDOWS[window].library(rtl)
        half = partial(ttest.half, library, window, count // 2, masks=masks, keep=keep)
        return ttest.verdict(*pool.map(half, (2 * seed, 2 * seed + 1)))

    def found(verdict: ttest.Verdict) -> list[str]:
        return [f"|t| = {verdict.largest:,.1f} in {verdict.register}"] * verdict.leaks

    rtl, few = design.rtl(), min(traces, controls.MASKS_OFF_TRACES)
    for window in windows:
        verdict = test(rtl, window, traces)
        control = test(controls.MASKS_OFF.planted(rtl), window, few, masks=False)
        extent = f"|t| is at most {verdict.largest:.1f} at {verdict.points:,} points"
        yield _clean(
            f"{window}, {verdict.traces:,} traces of {len(verdict.by_cycle):,} cycles",
            extent,
            found(verdict),
        )
        yield _control(f"masks off, {few:,} traces", found(control))
        verdicts[window] = verdict, control
    if controls.JOINED_BIT_WINDOW in windows:
        joined = controls.JOINED_BIT.planted(rtl)
        yield _control(
            f"one bit joined, {few:,} traces", found(test(joined, controls.JOINED_BIT_WINDOW, few))
        )
