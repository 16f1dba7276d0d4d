"""Finds an order of a block's steps in which the units overlap well.

Steps are placed one by one, each in the first gap that its unit has. Pushing all of them as late as
they can go and then as early again closes most of the gaps that a greedy pass leaves.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from random import Random

from signet.microcode.isa import Unit

_TRIES = 24
_SWEEPS = 3


@dataclass(frozen=True)
class Task:
    unit: Unit
    occupies: int  # cycles until the unit can start another
    ends: int
    after: Mapping[int, int]  # the least cycles since the start of each of these


@dataclass(frozen=True)
class _Problem:
    """Tasks and the least distances between their starts, forwards or backwards in time."""

    tasks: Sequence[Task]
    distances: list[dict[int, int]]  # to each task that follows
    earliest: list[int]

    def place(self, rank: Sequence[float]) -> list[int]:
        """The start of each task, if of those that are ready the lowest in rank goes first."""
        starts = list(self.earliest)
        waits_for = [0] * len(starts)
        for followers in self.distances:
            for n in followers:
                waits_for[n] += 1
        ready = [(rank[n], n) for n, count in enumerate(waits_for) if not count]
        heapify(ready)
        taken: dict[Unit, list[tuple[int, int]]] = defaultdict(list)
        while ready:
            _, n = heappop(ready)
            task = self.tasks[n]
            for begin, end in taken[task.unit]:
                if starts[n] + task.occupies <= begin:
                    break
                starts[n] = max(starts[n], end)
            insort(taken[task.unit], (starts[n], starts[n] + task.occupies))
            for follower, distance in self.distances[n].items():
                starts[follower] = max(starts[follower], starts[n] + distance)
                waits_for[follower] -= 1
                if not waits_for[follower]:
                    heappush(ready, (rank[follower], follower))
        return starts

    def last_first(self, starts: list[int]) -> list[int]:
        return [-start - task.occupies for start, task in zip(starts, self.tasks, strict=True)]


def best_order(tasks: Sequence[Task]) -> list[int]:
    forward = _Problem(tasks, [{} for _ in tasks], [0] * len(tasks))
    backward = _Problem(tasks, [{} for _ in tasks], [task.ends - task.occupies for task in tasks])
    for n, task in enumerate(tasks):
        for m, distance in task.after.items():
            forward.distances[m][n] = distance
            backward.distances[n][m] = distance + task.occupies - tasks[m].occupies

    def length(starts: list[int]) -> int:
        return max(start + task.ends for start, task in zip(starts, tasks, strict=True))

    best = forward.place(range(len(tasks)))
    random = Random(0)
    for _ in range(_TRIES):
        spread = length(best) / 8
        starts = forward.place([start + spread * random.random() for start in best])
        for _ in range(_SWEEPS):
            starts = forward.place(backward.last_first(backward.place(forward.last_first(starts))))
        best = min(starts, best, key=length)
    return sorted(range(len(tasks)), key=best.__getitem__)
