"""What a schedule is made for: the slots that it may use, and the speed of the units."""

from dataclasses import dataclass, replace
from enum import IntEnum

#: From the end of an instruction to the start of one that waits for it in another queue.
HANDOVER_CYCLES = 4


class Schedule(IntEnum):
    """Each program has a version for each of these, and a build's parameters pick one."""

    OVERLAP_0 = 0
    OVERLAP_1 = 1
    OVERLAP_2 = 2
    OVERLAP_0_WITH_MATRIX_CORES = 3
    SERIAL = 4
    OVERLAP_1_WITHOUT_MATRIX_CORES = 5
    MASKED = 6  # as OVERLAP_1, but for the sections that have a masked version


@dataclass(frozen=True)
class Machine:
    """The speeds only steer a schedule: it is correct on any build that has its slots."""

    lanes: int
    ntt_stages: int
    mac_lanes: int
    matrix_cores: int  # with 0, the schedule lets the matrix have the hash unit's sponge
    matrix_slots: int
    passing_slots: int  # in each of the plain, sum and result banks
    row_slots: int = 8  # rows of t1, and of a product, that are under way at once
    key_slots: int = 16  # 23 hold a whole private key
    memory_words: int = 1024
    permutation_cycles: int = 24
    word_cycles: int = 1  # for a word on its way into or out of the sponge
    keeps_matrix: bool = False  # signing samples it only in its first attempt
    mask_core: bool = False  # masks have a hash unit of their own
    sponge_backlog: int = 16  # words of a new hash that may go in while the last one is read
    erases: bool = False  # programs erase what a brief wipe does not reach
    stepwise: bool = False  # each step waits for the one before
    serial: bool = False  # there are no queues, and one unit works on polynomials at a time
    shared_banks: tuple[str, ...] = ()  # these are all one slot, which every transform overwrites

    @property
    def groups(self) -> int:
        return 256 // self.lanes


_TINY = Machine(lanes=2, ntt_stages=2, mac_lanes=2, matrix_cores=0, matrix_slots=2, passing_slots=2)
_LEAN_TINY = replace(_TINY, mac_lanes=1, passing_slots=1, row_slots=1, memory_words=512)

#: By Schedule. The first three are tuned for `tiny`, `compact` and `fast`, and SERIAL for `nano`.
MACHINES = (
    _TINY,
    Machine(
        lanes=2,
        ntt_stages=4,
        mac_lanes=2,
        matrix_cores=1,
        matrix_slots=8,
        passing_slots=4,
        key_slots=23,
    ),
    Machine(
        lanes=8,
        ntt_stages=8,
        mac_lanes=8,
        matrix_cores=4,
        matrix_slots=32,
        passing_slots=16,
        key_slots=23,
        mask_core=True,
        erases=True,
    ),
    Machine(lanes=2, ntt_stages=4, mac_lanes=2, matrix_cores=1, matrix_slots=4, passing_slots=2),
    Machine(
        lanes=2,
        ntt_stages=1,
        mac_lanes=1,
        matrix_cores=0,
        matrix_slots=2,
        passing_slots=1,
        permutation_cycles=241,
        word_cycles=8,
        serial=True,
        shared_banks=("plain", "sum", "result"),
    ),
    replace(_TINY, mac_lanes=1, keeps_matrix=True),
)

#: These have fewer slots, so that a build that runs no larger program is smaller.
LEAN_MACHINES = (
    _LEAN_TINY,
    MACHINES[1],
    replace(MACHINES[2], matrix_slots=8),
    replace(MACHINES[3], row_slots=2, memory_words=512),
    replace(MACHINES[4], row_slots=1, memory_words=512),
    _LEAN_TINY,
)
