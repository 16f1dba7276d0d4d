"""What the assembler knows of a build: the sizes of its banks, and how long its units take."""

from dataclasses import dataclass

from signet.microcode.isa import (
    Absorb,
    Decode,
    Encode,
    Hash,
    Load,
    Mac,
    Matrix,
    Move,
    Ntt,
    Payload,
    Store,
)
from signet.microcode.levels import T0_BITS, T1_BITS, Level

SHAKE256_WORDS = 17
PERMUTATION_CYCLES = 24
#: From the end of an instruction to the start of one that waits for it in another queue.
HANDOVER_CYCLES = 4


@dataclass(frozen=True)
class Machine:
    lanes: int = 2
    ntt_stages: int = 4
    ntt_contexts: int = 2
    matrix_cores: int = 1
    matrix_slots: int = 8
    plain_slots: int = 4
    vector_slots: int = 16
    key_slots: int = 24
    accumulator_slots: int = 16
    sum_slots: int = 4
    result_slots: int = 4
    memory_words: int = 1024

    @property
    def groups(self) -> int:
        return 256 // self.lanes

    @property
    def transform_cycles(self) -> int:
        return self.groups * 8 // self.ntt_stages

    def timing(self, payload: Payload, level: Level) -> tuple[int, int]:
        """Typical cycles until the unit can take another instruction, and until this one ends.

        These only steer the schedule. A program is correct whatever the units really take.
        """
        match payload:
            case Matrix():
                return 140 // self.matrix_cores, 140
            case Ntt():
                passes = 8 // self.ntt_stages
                return self.transform_cycles, passes * (self.groups + 15 * self.ntt_stages + 6)
            case Mac():
                return self.groups, self.groups + 10
            case Move(words=words):
                cycles = words + 5
            case Hash(kind=Absorb.WORDS, value=words):
                cycles = 5 + words + words // SHAKE256_WORDS * (PERMUTATION_CYCLES - SHAKE256_WORDS)
            case Hash():
                return 6, 6 + PERMUTATION_CYCLES
            case Load(format=decode):
                cycles = 8 + self._load_cycles(decode, level)
            case Store(format=encode):
                cycles = 12 + self._store_cycles(encode, level)
            case _:
                raise ValueError(f"no timing for {payload}")
        return cycles, cycles

    def _load_cycles(self, decode: Decode, level: Level) -> int:
        return {
            Decode.SAMPLE_CHALLENGE: self.groups + level.tau + 18,
            Decode.SAMPLE_SECRET: self.groups * 16 // (9 if level.eta == 4 else 15),
            Decode.SAMPLE_MASK: max(self.groups, 4 * PERMUTATION_CYCLES + 12),
            Decode.HINTS: 3 * level.omega + 5 * level.k,
            Decode.Z: max(self.groups, 4 * level.mask_bits),
            Decode.T0: max(self.groups, 4 * T0_BITS),
            Decode.MINUS_T1: max(self.groups, 4 * T1_BITS),
        }.get(decode, self.groups)

    def _store_cycles(self, encode: Encode, level: Level) -> int:
        if encode is Encode.HINTS:
            return level.omega + level.k
        width = {Encode.Z: level.mask_bits, Encode.T0: T0_BITS, Encode.T1: T1_BITS}.get(encode, 1)
        return self.groups * -(-width * self.lanes // 64)
