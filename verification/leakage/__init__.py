"""Tests of the masked units for first-order leakage."""
