"""Synthesis: area and delay in Xilinx 7-series cells, and a routed clock on Lattice ECP5."""

from signet.flow.synth.cells import area
from signet.flow.synth.xilinx import Report, run

__all__ = ["Report", "area", "run"]
