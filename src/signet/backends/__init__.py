"""What carries a device's commands to an engine: a simulator, the SoC, or a serial port."""
