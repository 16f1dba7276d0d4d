"""Changes to bytes."""

from random import Random


def place(draw: Random, size: int) -> int:
    """An index, often at an end or next to a power of two, where counters go wrong."""
    edge = draw.choice([0, size, 2 ** draw.randrange(size.bit_length())]) - draw.randrange(2)
    return draw.choice([edge % size, draw.randrange(size)])


def damaged(draw: Random, data: bytes) -> bytes:
    """The same length, with a bit, a byte or a run overwritten. It may come out unchanged."""
    if not data:
        return data
    start = place(draw, len(data))
    run = min(draw.choice([1, 2, 8, 40, len(data)]), len(data) - start)
    patch = draw.choice(
        [
            bytes([data[start] ^ 1 << draw.randrange(8)]),
            bytes([(data[start] + draw.choice([-1, 1])) % 256]),
            bytes([draw.choice([0, 0x7F, 0x80, 0xFF])]) * run,
            draw.randbytes(run),
            data[draw.randrange(len(data) - run + 1) :][:run],
        ]
    )
    return data[:start] + patch + data[start + len(patch) :]


def resized(draw: Random, data: bytes) -> bytes:
    """With bytes taken out or put in, most often at the end."""
    size = draw.choice([1, 1, 7, 8, 9, draw.randint(1, len(data) + 1)])
    start = draw.choice([len(data), draw.randint(0, len(data))])
    if draw.randrange(2):
        return data[: max(start - size, 0)] + data[start:]
    return data[:start] + draw.choice([bytes(size), draw.randbytes(size)]) + data[start:]
