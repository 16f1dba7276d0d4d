"""Synthesis: area and delay in Xilinx 7-series cells, and a routed clock on Lattice ECP5."""

from signet.synth.cells import area
from signet.synth.xilinx import Report, run

__all__ = ["Report", "area", "run"]
