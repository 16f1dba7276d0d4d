"""Secure boot on the simulated SoC: sign an application, boot it, then try images that must fail.

With --large, it also boots images of 64 KiB and 1 MiB.
"""

import argparse
import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from signet import Device
from signet.backends.soc.simulator import Board
from signet.flow import sources
from signet.flow.soc import boards, design, firmware
from signet.pki import image
from signet.pki.keys import PublicKey

HERE = Path(__file__).parent
ALG = "ML-DSA-65"
ENGINE = design.engine("verify-tiny", {"Falcon": 0, "Kernels": 0, "Hashes": 1})
BOARD = replace(boards.DEFAULT, ram_kib=4096)
# As in loader.c.
FUSES, RAM, FLASH, END = 0x10000, 0x20000, 0x200000, 0x380000
COUNTER = 5


@cache
def loader() -> bytes:
    library = [sources.DRIVER / f"signet_{name}.c" for name in ("boot", "image")]
    return firmware.build(
        [HERE / "loader.c", firmware.FOLDER / "dma.c", *library, *firmware.DRIVER]
    )


@cache
def application() -> bytes:
    origin = RAM + image.HEADER_BYTES
    return firmware.build([HERE / "application.c"], origin=origin, ram_bytes=FLASH)


def fuses(roots: Sequence[PublicKey], revoked: int = 0) -> bytes:
    """A signet_roots_t."""
    hashes = b"".join(map(image.key_hash, roots))
    return struct.pack("<128sIII", hashes, len(roots), revoked, COUNTER)


def boot(flash: bytes, roots: bytes) -> str:
    """Power the SoC up, and return what it prints."""
    memory = (loader().ljust(FUSES, b"\0") + roots).ljust(FLASH, b"\0") + flash
    with Board(ENGINE, memory.ljust(END, b"\xff"), target=BOARD) as board:
        return b"".join(iter(board.read, b"")).decode()


def attempts(device: Device, sizes: Sequence[int]) -> Iterator[tuple[str, bytes, bytes]]:
    """Yield a title, the flash and the fuses."""
    pairs = [device.keygen(ALG) for _ in range(3)]
    keys = [PublicKey(ALG, pk) for pk, _ in pairs]

    def signed(root: int = 1, counter: int = COUNTER, size: int = 0) -> bytes:
        body, signer = application().ljust(size, b"\0"), partial(device.sign, ALG, pairs[root][1])
        version = image.Version(1, counter)
        return image.sign(body, keys[root], signer, version, counter, load_address=RAM)

    good, trusted = signed(), fuses(keys[:2], revoked=0b01)

    def changed(offset: int) -> bytes:
        return good[:offset] + bytes([good[offset] ^ 1]) + good[offset + 1 :]

    yield "The signed image", good, trusted
    for size in sizes:
        yield f"An image of {size >> 10:,} KiB", signed(size=size), trusted
    yield "A changed header", changed(21), trusted
    yield "A changed body", changed(image.HEADER_BYTES + 8), trusted
    yield "A changed counter", changed(image.HEADER_BYTES + len(application()) + 9), trusted
    yield "A changed signature", changed(len(good) - 1000), trusted
    yield "An older version", signed(counter=COUNTER - 1), trusted
    yield "A revoked key", signed(root=0), trusted
    yield "An unknown key", signed(root=2), trusted
    yield "A cut-off image", good[: len(good) // 4], trusted
    yield "A length that overflows", good[:12] + struct.pack("<I", 2**32 - 16) + good[16:], trusted


def main(sizes: Sequence[int] = ()) -> None:
    print(f"The loader is {len(loader()):,} bytes.")
    with Device.open() as signer:
        for title, flash, roots in attempts(signer, sizes):
            print(f"{title}:", "; ".join(boot(flash, roots).splitlines()), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    main((64 << 10, 1 << 20) if parser.parse_args().large else ())
