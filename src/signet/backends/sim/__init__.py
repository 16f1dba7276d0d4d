"""The engine compiled by Verilator, as a transport."""
