"""The constants of qTESLA's sets (round 2, April 2019) that only the engine needs."""

from typing import NamedTuple

from signet.spec.algorithms import QTESLA, QTesla


class Constants(NamedTuple):
    alg: QTesla
    q: int
    transform: int  # its length
    root: int  # of unity, of twice that order
    sigma: str
    table_rows: int
    weight: int  # h
    dropped_bits: int  # d
    e_sum: int  # LE
    s_sum: int  # LS
    e_margin: int  # E
    s_margin: int  # S
    matrix_blocks: int  # in GenA's first request
    rate: int  # of the set's own SHAKE, in bytes
    sample_words: int  # of 32 bits, for one Gaussian sample
    chunk: int  # Gaussian samples to a request


# fmt: off
SETS = (
    Constants(QTESLA[0], 4205569, 512, 3768668, "22.93", 207,
              30, 21, 1586, 1586, 1586, 1586, 19, 168, 2, 512),
    Constants(QTESLA[1], 8404993, 128, 56156, "9.73", 110,
              39, 22, 859, 859, 1718, 1718, 28, 168, 3, 256),
    Constants(QTESLA[2], 8404993, 1024, 5216957, "10.2", 133,
              48, 22, 1147, 1233, 1147, 1233, 38, 136, 4, 512),
    Constants(QTESLA[3], 16801793, 2048, 5882578, "10.2", 177,
              61, 23, 1554, 1554, 1554, 1554, 98, 136, 7, 512),
)
# fmt: on
