"""Verilator's line coverage of rtl/, under a selection of the project's tests."""
