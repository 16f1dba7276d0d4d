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


SETS = (
    Constants(QTESLA[0], 4205569, 512, 3768668, "22.93", 207),
    Constants(QTESLA[1], 8404993, 128, 56156, "9.73", 110),
    Constants(QTESLA[2], 8404993, 1024, 5216957, "10.2", 133),
    Constants(QTESLA[3], 16801793, 2048, 5882578, "10.2", 177),
)
