"""Runs a target's cases. Each has a generator of its own, from the seed and its number."""

from collections import Counter
from collections.abc import Callable
from random import Random

#: Draws one input and checks what comes of it. It returns the kind of outcome, for the tally.
Case = Callable[[Random], str]


class Finding(Exception):
    """The target hung, crashed or gave a wrong answer."""


def expect(got: object, wanted: object, what: str) -> None:
    if got != wanted:
        raise Finding(f"{what}: {got!r:.80} and not {wanted!r:.80}")


def run(case: Case, count: int, seed: int) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for number in range(1, count + 1):
        try:
            outcomes[case(Random(f"{seed} {number}"))] += 1
        except Exception as error:
            raise Finding(f"case {number} of seed {seed}: {error!r}") from error
    return outcomes
