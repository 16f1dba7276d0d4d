"""Packs numbers into bytes, as ML-DSA and qTESLA do."""

import numpy as np


def packed(fields, bits):
    """FIPS 204's SimpleBitPack. A negative field is in two's complement."""
    spread = np.asarray(fields)[:, None] >> np.arange(bits) & 1
    return np.packbits(spread.astype(np.uint8), bitorder="little").tobytes()


def unpacked(data, bits):
    spread = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return (spread.reshape(-1, bits) @ (1 << np.arange(bits))).tolist()
