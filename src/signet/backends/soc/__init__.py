"""The RISC-V system around the engine: its design, its simulator and its serial protocol."""
