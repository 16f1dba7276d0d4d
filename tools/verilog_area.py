"""Compares the area of a preset as plain Verilog with that of its SystemVerilog."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from signet.flow import export, sources, synth
from signet.flow.synth import cells
from signet.flow.toolchain import YOSYS

MOST = 1.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset")
    preset = parser.parse_args().preset
    script = f"read_verilog signet.v; {cells.FLOW} -top {sources.TOP}; "
    script += "setattr -mod -unset keep_hierarchy; flatten; tee -o cells.json stat -json"
    with tempfile.TemporaryDirectory() as folder:
        export.run(preset, folder, language="verilog")
        YOSYS.run("yosys", ["-q", "-p", script], Path(folder))
        counts = json.loads(Path(folder, "cells.json").read_text())["design"]["num_cells_by_type"]
    original = synth.run(preset)
    rows = [(key.upper(), getattr(original, key), n) for key, n in cells.area(counts).items()]
    print(tabulate(rows, ("", "SystemVerilog", "Verilog")))
    sys.exit(any(plain > MOST * own for _, own, plain in rows))


if __name__ == "__main__":
    main()
