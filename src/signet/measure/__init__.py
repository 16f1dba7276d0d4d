"""Benchmarks, known answers, energy, and the explorer of builds."""
