"""Synthesizes the wrappers as `signet synth` does the engine: alone, or around a preset."""

import argparse
import re

from tabulate import tabulate

from signet.flow import export, sources
from signet.flow.synth import xilinx, yosys
from signet.spec import presets

BUILDS = (
    ("ap_ctrl", {}),
    ("ap_ctrl", {"KeyPort": 1}),
    ("axi", {}),
    ("axi", {"Streams": 1}),
    ("axi", {"Streams": 1, "KeyPort": 1}),
)


def shell(engine: bytes) -> bytes:
    """The engine's ports, with nothing between them but a register for each output.

    Like an engine without masks, it ignores the entropy.
    """
    header = engine.decode().partition("\n);")[0]
    inputs, outputs = (
        ", ".join(
            re.findall(
                rf"^(?!.*entropy) +{way} +logic .*?(\w+)(?: = \S+?)?,?$", header, re.MULTILINE
            )[skip:]
        )
        for way, skip in (("input", 1), ("output", 0))
    )
    body = f"always_ff @(posedge clk_i) {{{outputs}}} <= {{{outputs}, {inputs}}};"
    return f"{header}\n);\n{body}\nendmodule\n".encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--around", metavar="PRESET", help="signet_axi with every option, whole")
    around = parser.parse_args().around
    rtl = sources.read() | sources.read_bus()
    if not around:
        engine = next(name for name in rtl if name.endswith(f"/{sources.TOP}.sv"))
        rtl[engine] = shell(rtl[engine])
    rows = []
    for top, options in BUILDS[-1:] if around else BUILDS:
        module = export.lookup(top).module
        build = presets.Preset(module, {**presets.lookup(around).parameters, **options})
        report = xilinx.run(build, design=yosys.Design(module, rtl, {}))
        rows.append([module, " ".join(options), *(getattr(report, key) for key in xilinx.LABELS)])
    print(tabulate(rows, headers=("Top", "Options", *xilinx.LABELS.values())))


if __name__ == "__main__":
    main()
