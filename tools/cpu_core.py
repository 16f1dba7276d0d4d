"""A FuseSoC generator: offers the SoC's CPU, which comes in a Python package, as a core."""

import shutil
from pathlib import Path

import pythondata_cpu_vexriscv

CORE = """\
CAPI=2:
name: signet:soc:cpu:0
filesets:
  cpu:
    files:
      - target_lint ? (not_ours.vlt): {file_type: vlt}
      - VexRiscv.v: {file_type: verilogSource}
targets:
  default: {filesets: [cpu]}
"""

# FuseSoC runs this in the folder where it looks for the result.
if __name__ == "__main__":
    shutil.copy(Path(pythondata_cpu_vexriscv.data_location, "VexRiscv.v"), ".")
    Path("not_ours.vlt").write_text('`verilator_config\nlint_off -file "*VexRiscv.v"\n')
    Path("cpu.core").write_text(CORE)
