"""Random reads and writes of signet_axi, on the driver's model, between pieces of real commands.

The model ends the process if an access is not answered. Each case must be refused exactly where
docs/registers.md says, must call nothing valid that is not, and ends with an abort or a zeroize,
after which the peripheral gives a known answer.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_uint32
from functools import partial
from random import Random
from typing import Any

from signet.spec.algorithms import ML_DSA
from signet.spec.ports import Op, Status
from verification.fuzz.campaign import Case, expect
from verification.fuzz.mutation import damaged
from verification.support import peripheral, reference
from verification.support.peripheral import REGS, Buffer

_ALG = ML_DSA[0]
_OK = 0  # SIGNET_OK
_OFFSETS = {name[4:]: offset for name, offset in REGS.items() if name.startswith("REG_")}
_WRITE_ONLY = {_OFFSETS[name] for name in ("CONTROL", "IN_BYTE", "ENTROPY")}
_WRITE_ONLY |= {*range(0x100, 0x200, 4)}
_BOTH = {_OFFSETS[name] for name in ("COMMAND", "ERROR", "IRQ_STATUS", "IRQ_ENABLE")}
_READABLE = ({*_OFFSETS.values()} | {*range(0x200, 0x300, 4)}) - _WRITE_ONLY
_WRITABLE = _WRITE_ONLY | _BOTH
# Whether these are refused depends on the command and the windows.
_STATEFUL = {_OFFSETS["IN_BYTE"], _OFFSETS["OUT_BYTE"], *range(0x100, 0x300, 4)}


@contextmanager
def target() -> Iterator[Case]:
    yield partial(case, peripheral.Driver(peripheral.library(), 1, stall_percent=20))


def case(driver: Any, draw: Random) -> str:
    if draw.randrange(8) == 0:
        driver.model.store_key(reference.SEED, _ALG.code, 0)
    for _ in range(draw.randint(1, 6)):
        draw.choice([_stray_accesses, _part_of_a_command, _part_of_a_command])(driver, draw)
        status = driver.peek("STATUS")
        op = driver.peek("COMMAND") & REGS["COMMAND_OP"]
        valid = op in (Op.VERIFY, Op.VERIFY_LOADED) and _field(status, "RESULT") == Status.OK
        expect(valid, False, "an invalid signature's validity")
        levels = _field(status, "IN_ROOM"), _field(status, "OUT_LEVEL")
        expect(max(levels) <= (256 if status & REGS["STATUS_BUSY"] else 0), True, f"{status:#x}")

    busy = driver.peek("STATUS") & REGS["STATUS_BUSY"]
    recovery = draw.choice(["abort", "zeroize"])
    getattr(driver, recovery)()
    expect(driver.peek("STATUS") & REGS["STATUS_BUSY"], 0, f"BUSY after {recovery}")
    _known_answer(driver, draw)
    return f"{recovery} while {'busy' if busy else 'idle'}"


def _field(status: int, name: str) -> int:
    return int((status & REGS[f"STATUS_{name}"]) >> REGS[f"STATUS_{name}_SHIFT"])


def _stray_accesses(driver: Any, draw: Random) -> None:
    for _ in range(draw.choice([1, 3, 30])):
        listed = draw.choice(list(_OFFSETS.values()))
        offset = draw.choice(
            [listed, listed, listed ^ 1 << draw.randrange(12), draw.getrandbits(12)]
        )
        writing, before = draw.randrange(2), driver.model.counts().refusals
        if writing:
            value = draw.getrandbits(draw.choice([1, 3, 8, 15, 32]))
            driver.library.signet_io_write(None, offset, c_uint32(value))
        else:
            value = driver.library.signet_io_read(None, offset)
        refused = driver.model.counts().refusals > before
        what = f"the refusal of {'a write' if writing else 'a read'} at {offset:#x}"
        if offset not in (_WRITABLE if writing else _READABLE):
            expect(refused, True, what)
        elif offset not in _STATEFUL and not (writing and offset == _OFFSETS["COMMAND"]):
            expect(refused, False, what)
        if refused:
            expect(bool(driver.peek("ERROR")), True, f"ERROR after {what}")
            expect(0 if writing else value, 0, f"the data after {what}")


def _part_of_a_command(driver: Any, draw: Random) -> None:
    """Goes some way with a real packet, which is never that of a valid signature."""
    op = draw.choice(list(Op))
    if op in reference.ops_of(peripheral.BUILD):
        data = reference.flatten(reference.exchange(_ALG, op).request().packet)
        data += b"!" * (op in (Op.VERIFY, Op.VERIFY_LOADED))
        data = data[:-2] + damaged(draw, data[-2:])
    else:
        data = bytes([draw.randrange(256), 1]).ljust(draw.choice([32, 100, 1024, 2048]), b"\0")
    # A cut in the message could make it the one that was signed.
    data = draw.choice([data, data, data[: draw.randrange(max(len(data) - 20, 1))]])
    flags = [REGS[f"COMMAND_{name}"] for name in ("STREAM_IN", "STREAM_OUT", "STORED_KEY")]
    command = op | sum(flag for flag in flags if draw.randrange(6) == 0)
    driver.dev.max_polls = draw.choice([3, 600, 4000])
    if draw.randrange(10) == 0:
        driver.model.zeroize_after(draw.randrange(1, 40))
    if driver.start(command) != _OK:
        return
    if command & REGS["COMMAND_STREAM_IN"]:
        driver.model.send(data, len(data))
    elif driver.write(data, len(data)) == _OK and draw.randrange(4):
        driver.end_input()
    if draw.randrange(2):
        driver.read(None, draw.choice([1, 5, 300, 1024]))
    driver.model.await_irq(draw.choice([40, 3000]))


def _known_answer(driver: Any, draw: Random) -> None:
    driver.model.zeroize_after(2**32 - 1)
    expect(driver.init(0), _OK, "signet_init")
    if draw.randrange(8) == 0:
        key, sig = peripheral.key(_ALG, reference.keys(_ALG)[0]), reference.sign(_ALG, b"")
        expect(driver.verify(key, None, sig, len(sig), None, 0), _OK, "a valid signature")
    msg, digest = draw.randbytes(draw.randrange(300)), Buffer(300)
    expect(driver.shake(Op.SHAKE128, digest, 300, msg, len(msg)), _OK, "SHAKE128")
    expect(bytes(digest), hashlib.shake_128(msg).digest(300), "its digest")
