"""The boot library's reader of images, with undefined behaviour trapped, against the host's.

It must read no byte twice, stay inside its buffers, and find what the host finds.
"""

import ctypes
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

from signet import InputError
from signet.flow import sources
from signet.flow.toolchain import VERILATOR
from signet.pki import image
from signet.pki.keys import PublicKey
from signet.spec.algorithms import ML_DSA
from verification.fuzz.campaign import Case, expect
from verification.fuzz.mutation import damaged, resized
from verification.support import peripheral, reference
from verification.support.peripheral import Buffer, Result

_RAM_BYTES = 600
_OK, _NO_IMAGE = Result["OK"], Result["IMAGE"]
_PROGRAM = """
#include <string.h>
#include "signet_boot.h"
typedef struct { const uint8_t *bytes; uint32_t size, next; } flash_t;
static int read_once(void *user, uint32_t offset, uint8_t *bytes, size_t len) {
  flash_t *flash = user;
  if (offset != flash->next || len > flash->size - offset) __builtin_trap();
  memcpy(bytes, flash->bytes + offset, len);
  flash->next += (uint32_t)len;
  return 0;
}
int load(const uint8_t *bytes, uint32_t size, uint8_t *ram, uint32_t room, uint32_t *found) {
  static signet_image_t image;
  flash_t flash = {bytes, size, 0};
  const signet_slot_t slot = {read_once, &flash, size, ram, room};
  const signet_result_t result = signet_image_load(&slot, &image);
  found[0] = flash.next, found[1] = image.signed_bytes, found[2] = image.counter;
  return result;
}
"""


@contextmanager
def target() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "load.c").write_text(_PROGRAM)
        files = [sources.DRIVER / f"signet{part}.c" for part in ("", "_sign", "_image")]
        options = [
            *map(str, peripheral.C_OPTIONS),
            "-O2",
            "-fPIC",
            "-shared",
            "-fsanitize=undefined",
        ]
        options += ["-fsanitize-undefined-trap-on-error", "-o", "load.so"]
        VERILATOR.run("cc", [*options, "load.c", *files], Path(folder))
        yield partial(case, ctypes.CDLL(str(Path(folder, "load.so"))))


def _changed(draw: Random) -> bytes:
    """Most of an image is opaque, so changes aim at the fields between those parts."""
    alg, body = draw.choice(ML_DSA), draw.randbytes(draw.randint(1, _RAM_BYTES))
    key = PublicKey(alg, reference.keys(alg)[0])
    data = image.sign(body, key, lambda _: bytes(alg.signature_bytes), image.Version(1), 7)
    tlvs = image.HEADER_BYTES + len(body)
    for _ in range(draw.randint(0, 2)):
        start = draw.choice([0, 8, tlvs, tlvs + 12, max(len(data) - alg.signature_bytes - 9, 0)])
        change = draw.choice([damaged, damaged, resized])
        data = data[:start] + change(draw, data[start : start + 12]) + data[start + 12 :]
    return data[: draw.choice([None, None, None, draw.randrange(len(data))])]


def case(library: ctypes.CDLL, draw: Random) -> str:
    data, ram, found = _changed(draw), Buffer(_RAM_BYTES), (ctypes.c_uint32 * 3)()
    result = Result(library.load(data, len(data), ram, _RAM_BYTES, found))
    (used, signed_bytes, counter), copy = found, bytes(ram)
    try:
        theirs = image.Image.decode(data[:used] if result == _OK else data)
    except InputError:
        # The device leaves the key's prefix to its hash.
        prefix = data[signed_bytes + 8 :][:22]
        known = [PublicKey(alg, reference.keys(alg)[0]).encode("der")[:22] for alg in ML_DSA]
        expect(result == _OK and prefix in known, False, "an image that the host refuses")
        return "refused" if result != _OK else "left to the key's hash"
    if len(theirs.signed_bytes) > _RAM_BYTES or theirs.load_address is not None:
        expect(result, _NO_IMAGE, "an image that does not belong in this RAM")
        return "not for this RAM"
    ours = result, copy[:signed_bytes], counter
    expect(ours, (_OK, theirs.signed_bytes, theirs.counter), "an image, beside the host's")
    return "read"
