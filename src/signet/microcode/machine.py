"""What a schedule is made for: the slots that it may use, and how long the units take."""

from dataclasses import dataclass, replace

from signet.microcode.isa import (
    Absorb,
    Decode,
    Encode,
    FalconLoad,
    Hash,
    KernelLoad,
    KernelStore,
    Load,
    Mac,
    Matrix,
    Move,
    Norm,
    Ntt,
    Origin,
    Payload,
    QteslaLoad,
    QteslaRows,
    QteslaRun,
    Source,
    Squeeze,
    Store,
    Transfer,
)
from signet.microcode.levels import T0_BITS, T1_BITS, Degree, Level, ParameterSet, QteslaSet

SHAKE256_WORDS = 17
PERMUTATION_CYCLES = 24
#: From the end of an instruction to the start of one that waits for it in another queue.
HANDOVER_CYCLES = 4
#: Falcon's load unit takes fields of the key, bytes of the signature, or samples of the hash.
_PIECES_A_COEFFICIENT = {Source.KEY: 1, Source.SIGNATURE: 1.22, Source.POINT: 1.07}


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
    serial: bool = False  # each step waits for the one before

    @property
    def groups(self) -> int:
        return 256 // self.lanes

    def timing(self, payload: Payload, level: ParameterSet) -> tuple[int, int]:
        """Typical cycles until the unit can take another instruction, and until this one ends."""
        match payload:
            case Matrix():
                cycles = 285 if self.mac_lanes == 1 else 139
                return cycles // max(self.matrix_cores, 1), cycles
            case Ntt():
                passes = 8 // self.ntt_stages
                ends = passes * (self.groups + self._pass_latency()) - self.groups // 4
                return passes * self.groups, ends
            case Mac():
                return 256 // self.mac_lanes, 256 // self.mac_lanes + 10
            case Store(format=encode) if isinstance(level, Level):
                cycles = self._store_cycles(encode, level)
                return cycles, cycles + 9
            case Move(words=words):
                cycles = words + (2 if payload.kind in (Transfer.INPUT, Transfer.HASH) else 6)
            case Hash(kind=Absorb.WORDS, value=words):
                cycles = 5 + words + words // SHAKE256_WORDS * (PERMUTATION_CYCLES - SHAKE256_WORDS)
            case Hash():
                return 4, 6 + PERMUTATION_CYCLES
            case Load(format=decode) if isinstance(level, Level):
                cycles = 8 + self._load_cycles(decode, level)
            case FalconLoad(source=source) if isinstance(level, Degree):
                cycles = 20 + round(2 * level.parts * self.groups * _PIECES_A_COEFFICIENT[source])
            case Norm():
                return 2 * self.groups, 2 * self.groups + 9
            case KernelLoad() | KernelStore() | Squeeze():
                cycles = 136
            case QteslaLoad(origin=origin) if isinstance(level, QteslaSet):
                cycles = 100 + level.n * {Origin.CHALLENGE: 0, Origin.PUBLIC: 2}.get(origin, 1)
            case QteslaRows() if isinstance(level, QteslaSet):
                cycles = 12 + level.n // 4
            case QteslaRun(log_degree=layers):
                cycles = 16 + layers * 2**layers // 8
            case _:
                raise ValueError(f"no timing for {payload}")
        return cycles, cycles

    def after_sampling(self, payload: Payload) -> int:
        """How long a load goes on once it has let go of the sponge."""
        challenge = isinstance(payload, Load) and payload.format is Decode.SAMPLE_CHALLENGE
        return 8 + challenge * self.groups

    def _pass_latency(self) -> int:
        swapped_bits = min(self.ntt_stages, self.groups.bit_length() - 1)
        commutators: int = sum(2 ** (c % swapped_bits) + 1 for c in range(self.ntt_stages + 1))
        return 10 * self.ntt_stages + commutators + 2

    def _load_cycles(self, decode: Decode, level: Level) -> int:
        return {
            Decode.SAMPLE_CHALLENGE: self.groups + level.tau + 14,
            Decode.SAMPLE_SECRET: max(36, self.groups * 16 // (9 if level.eta == 4 else 15)),
            Decode.SAMPLE_MASK: max(self.groups, 4 * PERMUTATION_CYCLES),
            Decode.Z: max(self.groups, 4 * level.mask_bits),
            Decode.T0: max(self.groups, 4 * T0_BITS),
            Decode.MINUS_T1: max(self.groups, 4 * T1_BITS),
        }.get(decode, self.groups)

    def _store_cycles(self, encode: Encode, level: Level) -> int:
        return {
            Encode.HINTS: 8 * level.hint_words,
            Encode.CHECK_PADDING: level.omega // 4,
            Encode.USE_HINT: self.groups + level.omega // level.k,
            Encode.Z: max(self.groups, 4 * level.mask_bits),
            Encode.T0: max(self.groups, 4 * T0_BITS),
            Encode.T1: max(self.groups, 4 * T1_BITS),
        }.get(encode, self.groups)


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
    ),
)

#: Verification gets by on less, so that a build without the other operations is smaller.
VERIFIERS = (
    replace(MACHINES[0], mac_lanes=1, passing_slots=1, row_slots=1, memory_words=512),
    MACHINES[1],
    replace(MACHINES[2], matrix_slots=8),
)

#: qTESLA's are the baseline of published comparisons, in which units take turns, and our own.
QTESLA_MACHINES = (replace(MACHINES[0], serial=True), MACHINES[1], MACHINES[1])

#: Falcon's are tuned for `falcon-tiny`, `falcon-fast` and `fast`.
FALCON_VERIFIERS = (
    VERIFIERS[0],
    replace(MACHINES[1], lanes=8, ntt_stages=2, mac_lanes=8, passing_slots=2, row_slots=4),
    replace(MACHINES[2], passing_slots=4, row_slots=4),
)
