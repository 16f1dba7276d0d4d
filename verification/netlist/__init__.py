"""Runs the synthesized netlist."""
