"""What a schedule is made for: the slots that it may use, and the speed of the units."""

from dataclasses import dataclass, replace

PERMUTATION_CYCLES = 24
#: From the end of an instruction to the start of one that waits for it in another queue.
HANDOVER_CYCLES = 4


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
    memory_words: int = 1024
    mask_core: bool = False  # masks have a hash unit of their own
    sponge_backlog: int = 16  # words of a new hash that may go in while the last one is read
    erases: bool = False  # programs erase what a brief wipe does not reach
    serial: bool = False  # each step waits for the one before

    @property
    def groups(self) -> int:
        return 256 // self.lanes


#: By the engine's Overlap parameter: tuned for `tiny`, `compact` and `fast`.
MACHINES = (
    Machine(lanes=2, ntt_stages=2, mac_lanes=2, matrix_cores=0, matrix_slots=2, passing_slots=2),
    Machine(lanes=2, ntt_stages=4, mac_lanes=2, matrix_cores=1, matrix_slots=8, passing_slots=4),
    Machine(
        lanes=8,
        ntt_stages=8,
        mac_lanes=8,
        matrix_cores=4,
        matrix_slots=32,
        passing_slots=16,
        mask_core=True,
        erases=True,
    ),
)

#: These have fewer slots, so that a build that runs no larger program is smaller.
LEAN_MACHINES = (
    replace(MACHINES[0], mac_lanes=1, passing_slots=1, row_slots=1, memory_words=512),
    MACHINES[1],
    replace(MACHINES[2], matrix_slots=8),
)
