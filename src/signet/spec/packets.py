"""The layout of a packet: which parts of the standard's byte strings it holds, in which order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from signet.spec.ports import BEAT_BYTES


class Segment(NamedTuple):
    """A part of a packet. It starts on a beat, so filler may follow it."""

    label: str  # in the manual
    size: int | None = None  # None if it varies
    places: Mapping[str, int] = {}  # the byte strings that hold it, and at which offset


def whole(label: str, name: str, size: int | None = None) -> Segment:
    return Segment(label, size, {name: 0})


#: It has any length, so it ends the packet, and is streamed.
MESSAGE = Segment("message")


def pack(layout: Sequence[Segment], values: Mapping[str, bytes]) -> bytes:
    """Return the packet, as far as its message."""
    packet = b""
    for segment in layout:
        for name, start in segment.places.items():
            packet += values[name][start:][: segment.size]
            packet += bytes(-len(packet) % BEAT_BYTES)
    return packet


def unpack(layout: Sequence[Segment], packet: bytes) -> dict[str, bytes]:
    """Sort a packet of whole beats into its byte strings."""
    parts: dict[str, dict[int, bytes]] = defaultdict(dict)
    for segment in layout:
        part, packet = packet[: segment.size], packet[segment.size :]
        for name, start in segment.places.items():
            parts[name][start] = part
    return {name: b"".join(found[at] for at in sorted(found)) for name, found in parts.items()}
