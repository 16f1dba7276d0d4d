"""How the signing loop is pipelined. These choices move cycles, and never a result."""

from dataclasses import dataclass

from signet.schemes.mldsa.common import Entry


@dataclass(frozen=True)
class Lookahead:
    """What is done for an attempt before the pass of the loop that checks it."""

    #: Polynomials of y that are sampled a pass before, and how many of those two passes before.
    masks: int = 0
    earlier_masks: int = 0
    #: The most that a pass samples before it hashes w1.
    masks_before_hash: int = 7

    #: Likewise for the products of A y. With all of them, w1 is hashed ahead too.
    products: int = 0
    earlier_products: int = 0
    #: Whether they include a row's last product. Its w1 then needs words apart from z.
    finishes_rows: bool = False
    #: Rows of A y that go column by column.
    together: int = 2
    #: Entries of the matrix that are sampled in the pass before the one that uses them.
    entries: int = 0

    #: Polynomials of the key that are transformed before the loop. The others fill the gaps of the
    #: first pass, and so many of them come before its challenge.
    keys: int = 0
    keys_before_challenge: int = 23

    #: The schedule counts on so many checked polynomials, and gives the rest a share of their time.
    likely_checks: int = 23
    odds: float = 0.5
    #: The MAC unit's order, if it is not left to the scheduler: so many products of the lookahead,
    #: then so many checked polynomials, and so on.
    turns: tuple[tuple[int, int], ...] = ()

    def odds_of_check(self, done: int) -> float:
        return 1 if done < self.likely_checks else self.odds

    def split(self, entries: list[Entry], l: int) -> tuple[list[Entry], list[Entry], list[Entry]]:
        """The products of two passes before, of the pass before, and of the attempt's own pass."""
        columns = min(self.masks, l if self.finishes_rows else l - 1)
        ahead = [(i, j) for i, j in entries if j < columns][: self.products]
        earlier, early = ahead[: self.earlier_products], ahead[self.earlier_products :]
        if any(j >= min(self.earlier_masks, l - 1) for _, j in earlier):
            raise ValueError("a product two passes ahead lacks its mask, or finishes a row")
        return earlier, early, [entry for entry in entries if entry not in ahead]


#: By Schedule and level: what gave the fewest cycles in `signet bench` on tiny, compact and fast.
LOOKAHEADS = [
    [Lookahead()] * 3,
    [
        Lookahead(masks=4, products=8, together=3, entries=4, likely_checks=6),
        Lookahead(masks=5, products=8, together=4, entries=4, likely_checks=6),
        Lookahead(masks=7, products=12, entries=4, likely_checks=3, keys_before_challenge=8),
    ],
    [
        Lookahead(
            masks=4,
            earlier_masks=4,
            products=16,
            earlier_products=8,
            finishes_rows=True,
            together=4,
            entries=4,
            keys=12,
            likely_checks=6,
            turns=((8, 6), (8, 0)),
        ),
        Lookahead(
            masks=5,
            earlier_masks=1,
            masks_before_hash=2,
            products=24,
            finishes_rows=True,
            together=6,
            entries=8,
            keys=17,
            likely_checks=6,
            odds=0.7,
        ),
        Lookahead(
            masks=7,
            earlier_masks=1,
            products=32,
            finishes_rows=True,
            together=6,
            entries=8,
            keys=23,
            likely_checks=10,
            odds=0.7,
        ),
    ],
    [Lookahead(together=3, keys_before_challenge=8)] * 3,
    [Lookahead()] * 3,
    [Lookahead()] * 3,
]
