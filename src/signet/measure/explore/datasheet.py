"""A build's figures from the shipped sweep, for the page of an export."""

from signet.flow.synth import ecp5
from signet.measure.explore import results
from signet.measure.results.markdown import table
from signet.spec.presets import Preset


def figures(build: Preset) -> str | None:
    """Return None unless the sweep has this build, on this very RTL."""
    for each in results.read(str(results.SHIPPED)):
        same = each.build.design.all_parameters == build.all_parameters
        if same and each.area and each.rtl_hash == each.build.rtl_hash():
            return _page(each, each.area)
    return None


def _page(result: results.Result, area: results.Area) -> str:
    cycles = [
        [alg, operation, f"{timing.cycles:,.0f}", f"{timing.wipe_cycles:,}"]
        for alg, timings in result.timings.items()
        for operation, timing in timings.items()
    ]
    sentences = [
        f"These figures are the engine's, without a wrapper, by {result.tools}.",
        f"On a Xilinx 7-series part it takes {area.lut:,} LUT, {area.ff:,} FF, {area.dsp} DSP and "
        f"{area.bram:g} BRAM.",
    ]
    if result.routed:
        sentences += [f"nextpnr routes it at {result.routed.median:.1f} MHz on an {ecp5.DEVICE}."]
    sentences += ["The cycles are means, for a short message on streams that never stall."]
    headers = "Algorithm", "Operation", "Cycles", "Wipe after it"
    return " ".join(sentences) + "\n\n" + table(headers, cycles, text_columns=2)
