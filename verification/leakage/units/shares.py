"""Splits secrets into shares, and puts them where the masked units would have left them."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from signet.spec.algorithms import Q
from verification.leakage import design
from verification.leakage.tracing import Numbers
from verification.leakage.units.bench import GROUPS, Bench, Script, Words, in_pairs
from verification.support import bits

VECTOR, KEY, RESULT, CHALLENGE = design.constants("arith", "Vector", "Key", "Result", "Challenge")


def packed(fields: ArrayLike, width: int) -> Words:
    return np.frombuffer(bits.packed(fields, width), np.uint64)


@dataclass
class Splitter:
    bench: Bench
    generator: np.random.Generator
    masks: bool = True  # without them, share 1 is zero

    def __post_init__(self) -> None:
        self._parts: dict[str, list[tuple[int, int]]] = {}

    def boolean(self, words: Words) -> tuple[Words, Words]:
        mask = self.generator.integers(2**64 if self.masks else 1, size=len(words), dtype=np.uint64)
        return words ^ mask, mask

    def plant(self, script: Script, bank: int, slot: int, polynomial: Numbers) -> None:
        mask = self.generator.integers(Q if self.masks else 1, size=len(polynomial))
        for side, share in enumerate(((polynomial - mask) % Q, mask)):
            self.plant_share(script, side, bank, slot, share)

    def plant_share(self, script: Script, side: int, bank: int, slot: int, share: Numbers) -> None:
        name = f"g_side[{side}].u_algebra.u_banks.g_bank[{bank}]."
        self.plant_words(script, name, slot, in_pairs(share))

    def plant_words(self, script: Script, bank: str, slot: int, words: Words) -> None:
        """A bank may keep the bits of each word in several RAMs."""
        if bank not in self._parts:
            name = re.compile(rf"{re.escape(bank)}.*g_segment\[0\].*u_ram\.words")
            found = enumerate(self.bench.registers)
            self._parts[bank] = [(n, each.width) for n, each in found if name.search(each.name)]
        for place, width in self._parts[bank]:
            script.plant(place, slot * GROUPS, words % np.uint64(2**width))
            words = words >> np.uint64(width)
