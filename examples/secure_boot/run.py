"""Secure boot on the simulated SoC: sign an application, boot it, then try a changed copy.

python examples/secure_boot/run.py
"""

import struct
import tempfile
from pathlib import Path

import signet
from signet.soc import design, firmware
from signet.soc.simulator import Board

HERE = Path(__file__).parent
# As in loader.c.
ALG, CONTEXT = "ML-DSA-65", b"secure boot"
IMAGE_ADDRESS, CODE_BYTES = 0x8000, 0x4000


def build_loader(root_key: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        array = f"static const unsigned char root_key[] = {{{', '.join(map(str, root_key))}}};\n"
        Path(folder, "root_key.h").write_text(array)
        return firmware.build([HERE / "loader.c", *firmware.DRIVER], includes=[Path(folder)])


def build_application() -> bytes:
    return firmware.build([HERE / "application.c"], origin=IMAGE_ADDRESS)


def image(code: bytes, signature: bytes) -> bytes:
    return code.ljust(CODE_BYTES, b"\0") + struct.pack("<I", len(code)) + signature


def boot(loader: bytes, image: bytes) -> str:
    """Power the SoC up, and return what it prints."""
    with Board(design.engine(), loader.ljust(IMAGE_ADDRESS, b"\0") + image) as board:
        return b"".join(iter(board.read, b"")).decode()


def main() -> None:
    code = build_application()
    with signet.Device.open() as signer:
        root_key, private_key = signer.keygen(ALG)
        signature = signer.sign(ALG, private_key, code, CONTEXT)
    loader = build_loader(root_key)
    changed = code[:-1] + bytes([code[-1] ^ 1])
    print("The signed image:", boot(loader, image(code, signature)), sep="\n")
    print("A changed image:", boot(loader, image(changed, signature)), sep="\n")


if __name__ == "__main__":
    main()
