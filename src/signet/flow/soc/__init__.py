"""The SoC's design and firmware, and the files for its boards."""
