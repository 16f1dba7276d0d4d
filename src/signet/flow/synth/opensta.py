"""OpenSTA's view of a netlist: its longest path, and the energy of each cell."""

import gzip
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from signet.flow import toolchain
from signet.flow.synth import liberty
from signet.spec.errors import ToolError

_PATH, _POWER = "timing.txt", "power.txt.gz"
_PERIOD_NS = 10

# A cell's power is linear in its activity, so two activities tell it for any.
SCRIPT = f"""\
read_liberty {liberty.FILE}
read_verilog $netlist
link_design $top
set_cmd_units -time ns
create_clock -name clk -period {_PERIOD_NS} [get_ports clk_i]
set_input_delay -clock clk 0 [delete_from_list [all_inputs] [get_ports clk_i]]
set_output_delay -clock clk 0 [all_outputs]
report_checks -path_delay max -digits 3 > {_PATH}

set file [open power.txt w]
foreach activity {{0 1}} {{
  set_power_activity -global -activity $activity -duty 0.5
  foreach cell [get_cells *] {{
    puts $file "[get_full_name $cell] [lindex [sta::instance_power $cell [sta::cmd_corner]] 3]"
  }}
}}
close $file
"""


class Timing(NamedTuple):
    period_ns: float
    path_start: str
    path_end: str


class Energy(NamedTuple):
    """A cell's, in joules, with the input pins that it drives."""

    each_cycle: float  # of its clock pin, and leakage at 100 MHz
    each_toggle: float  # of its output


def version() -> str:
    return "OpenSTA " + toolchain.execute("OpenSTA", [_program(), "-version"]).strip()


def analyse(folder: Path, netlist: str, top: str) -> None:
    (folder / "sta.tcl").write_text(f"set netlist {netlist}\nset top {top}\n{SCRIPT}")
    log = toolchain.execute("OpenSTA", [_program(), "-no_splash", "-exit", "sta.tcl"], folder)
    (folder / "sta.log").write_text(log)
    # It ends with status 0 whatever happened.
    if error := next((line for line in log.splitlines() if line.startswith("Error")), None):
        raise ToolError(f"OpenSTA failed: {error}")
    (folder / _POWER).write_bytes(gzip.compress((folder / "power.txt").read_bytes()))
    (folder / "power.txt").unlink()


def timing(folder: Path) -> Timing:
    pattern = r"Startpoint: (\S+).*Endpoint: (\S+).*\s(\S+) +slack"
    path = re.search(pattern, (folder / _PATH).read_text(), re.DOTALL)
    if path is None:
        raise ToolError("OpenSTA found no timing path")
    return Timing(round(_PERIOD_NS - float(path[3]), 3), path[1], path[2])


def energies(folder: Path) -> dict[str, Energy]:
    lines = [line.split() for line in gzip.decompress((folder / _POWER).read_bytes()).splitlines()]
    joules = [(name.decode(), float(watts) * _PERIOD_NS * 1e-9) for name, watts in lines]
    idle = dict(joules[: len(joules) // 2])
    return {name: Energy(idle[name], busy - idle[name]) for name, busy in joules[len(idle) :]}


def _program() -> str:
    if program := shutil.which("sta"):
        return program
    raise ToolError("OpenSTA's program sta is not on PATH: Debian's package is opensta")
