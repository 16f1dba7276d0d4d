"""Lays out the word memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from signet.microcode.block import Span


@dataclass
class Region:
    """Free words of the word memory."""

    start: int
    end: int

    def take(self, words: int, alternate_words: int | None = None) -> Span:
        if words > self.end - self.start:
            raise ValueError("the word memory is too small")
        self.start += words
        return Span(self.start - words, words, alternate_words)

    def polynomials(self, count: int, bits: int) -> list[Span]:
        return [self.take(256 * bits // 64) for _ in range(count)]

    def in_turn(self, sizes: Iterable[int]) -> Iterator[Span]:
        """Spans that start again at the first free word whenever they reach the last."""
        rest = self.overlay()
        for words in sizes:
            if words > rest.end - rest.start:
                rest = self.overlay()
            yield rest.take(words)

    def overlay(self) -> "Region":
        """The same free words, to be handed out a second time."""
        return replace(self)


def joined(spans: list[Span]) -> Span:
    """Spans that follow each other, as one."""
    return Span(spans[0].addr, spans[-1].end - spans[0].addr)
