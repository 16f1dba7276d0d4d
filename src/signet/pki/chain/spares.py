"""Judges the certificates that were given, but that the way to the root does not need.

Anyone can make a certificate with any name, and the user may have meant to check just that one.
So a spare certificate fails unless it is a CA's and something better than its name speaks for it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from signet.pki.certificates import Certificate
from signet.pki.chain import paths
from signet.pki.chain.report import Link
from signet.pki.chain.signatures import Check


@dataclass(frozen=True)
class Spares:
    given: Sequence[Certificate]
    roots: Sequence[Certificate]
    way: Sequence[Certificate]  # which holds, from the root down to the chain's end
    check: Check
    holds: Callable[[Certificate], bool]  # whether one has a valid way of its own to a root

    def failures(self) -> list[Link]:
        end = self.way[-1]
        spare = [each for each in self.given if each not in self.way]
        strays = [each for each in paths.strays(self.given, end) if each not in self.roots]
        doubtful = [each for each in spare if each.may_be_ca and each not in strays]
        proven = [*self.way, *(each for each in doubtful if self.holds(each))]
        known = {(each.subject, each.key_info) for each in (*self.roots, *self.way[:-1])}
        copies = [each for each in doubtful if (each.subject, each.key_info) in known]
        others = [each for each in doubtful if each not in copies]
        for lower in proven:  # The CAs above a trusted intermediate prove themselves by signing it.
            above = [each for each in others if each not in proven and _names(lower, each)]
            proven += [each for each in above if self.check(lower, each)]
        excused = [each for each in copies if each not in proven and self._excuses(each)]
        lowers = [*proven, *excused]
        for lower in lowers:
            lowers += [each for each in others if each not in lowers and self._trails(lower, each)]

        unproven = (
            f"the chain of {end.subject} does not need it, and no trusted root vouches for it: "
            "leave it out, or check it on its own"
        )
        apart = f"it is no part of the chain of {end.subject}: give one chain at a time"
        failed = [each for each in spare if each not in lowers]
        return [Link(each, faults=[unproven if each in doubtful else apart]) for each in failed]

    @property
    def _ends_in_leaf(self) -> bool:
        """If so, the user did not mean to check a CA."""
        return not self.way[-1].may_be_ca

    def _excuses(self, spare: Certificate) -> bool:
        """Judge one that repeats a name and a key that count already, as a cross-signed CA does."""
        if self._ends_in_leaf:
            return True
        # The user may have meant this one, so it must hold wherever that can be tried.
        issuers = [each for each in (*self.roots, *self.given) if _names(spare, each)]
        untried = all(self.check(spare, each).unsupported for each in issuers)
        return untried and self.way[-1] not in self.roots

    def _trails(self, lower: Certificate, upper: Certificate) -> bool:
        """Whether `upper` is a foreign root, or leads to one, at the tail of a leaf's bundle.

        A forger can make a cross-signed CA and its issuer too. So the issuer must follow it in the
        same file, where no program takes the issuer for the file's own certificate.
        """
        if not (self._ends_in_leaf and _names(lower, upper) and lower in self.given):
            return False
        first, second = self.given.index(lower), self.given.index(upper)
        if first > second or self.given[first].source != upper.source:
            return False
        outcome = self.check(lower, upper)
        look_alike = any(each.subject == upper.subject for each in self.way)
        return not look_alike and (bool(outcome) or outcome.unsupported)


def _names(lower: Certificate, upper: Certificate) -> bool:
    return lower.issuer == upper.subject
