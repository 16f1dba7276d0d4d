"""Sorts the points into those reached, those that cannot be, and gaps."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from verification.coverage.functions import elaborated_lines
from verification.coverage.measure import Point

REACHED, GAP = "reached", "never reached"
_ABSENT = "in no build"
_ELABORATED = "in functions that run only at elaboration"
_FLIPPED = "reached only by a flipped register, which the fault tests make"
_GENERATED = "in PeakRDL's output, for cases that these registers lack"

_PACKAGED = "in functions of a package that have no branch, whose calls Verilator does not count"
_STRICT = "in the strict RAM model, which is not hardware"
_EMPTY = "a missing `else`, where the condition always holds"
_SCHEDULED = "in the filling of the ROM, for programs that none of these builds has"
_SATURATED = "for a parameter that is too large for its field in a register"
_NARROW = "for the ECP5's multipliers, which test_arithmetic.py checks"
_MEASURING = "in the bare round, which is only synthesized"
_RARE = "for random bits that come once in a million cycles"
_UNMAPPED = "a write to the one word of the DMA that has no register"

# The file, the kind of point and a text in its line.
_UNREACHABLE = {
    ("arith/signet_dsp_product.sv", _ABSENT, "always_ff @(posedge clk_i) begin"): _NARROW,
    ("bus/signet_ap_ctrl.sv", "cond_then", "? StatusFault"): _FLIPPED,
    ("bus/signet_peripheral.sv", "cond_else", " < 2 ** "): _SATURATED,
    ("core/signet_command.sv", "cond_then", "? StatusFault"): _FLIPPED,
    ("common/signet_pkg.sv", "block", "function automatic"): _PACKAGED,
    ("common/signet_ram.sv", _ABSENT, "always_ff"): _STRICT,
    ("core/signet_hash.sv", "else", "Prefix: if (take)"): _EMPTY,
    ("generated/signet_program.sv", "if", " && Needs.has_"): _SCHEDULED,
    ("generated/signet_program.sv", "block", "_start+i] = "): _SCHEDULED,
    ("generated/signet_regs.sv", "elsif", "~external_wr_ack & ~external_rd_ack"): _GENERATED,
    ("generated/signet_regs.sv", "else", "if(field_combo.CONTROL."): _GENERATED,
    ("keccak/signet_bare_round.sv", _ABSENT, "always_ff"): _MEASURING,
    ("masking/signet_masked_load.sv", "cond_else", "candidates[1] >> 1"): _RARE,
    ("schemes/mldsa/signet_mldsa_pkg.sv", "block", "(level_e level);"): _PACKAGED,
    ("soc/signet_dma.sv", "case", "default: ;"): _UNMAPPED,
}

_PROCESS = re.compile(r"\s*always_(ff|comb)\b")


class Entry(NamedTuple):
    point: Point
    verdict: str
    text: str


def entries(counts: Counter[Point], rtl: Mapping[str, str]) -> Iterator[Entry]:
    for file, text in rtl.items():
        lines, elaborated = text.splitlines(), elaborated_lines(text)
        points = [point for point in counts if point.file == file]
        # Verilator has no points for a module, or a generate branch, that none of the builds has.
        counted = {point.line for point in points}
        for number, line in enumerate(lines, 1):
            if _PROCESS.match(line) and number not in counted:
                points.append(Point(file, number, 0, _ABSENT))

        for point in sorted(points):
            line = lines[point.line - 1].strip()
            if counts[point]:
                yield Entry(point, REACHED, line)
            else:
                excuse = _ELABORATED if point.line in elaborated else _excuse(point, line)
                yield Entry(point, excuse, line)


def _excuse(point: Point, line: str) -> str:
    for (file, kind, text), reason in _UNREACHABLE.items():
        if (file, kind) == (point.file, point.kind) and text in line:
            return reason
    return GAP
