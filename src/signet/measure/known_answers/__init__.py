"""Runs files of known answers on a device."""
