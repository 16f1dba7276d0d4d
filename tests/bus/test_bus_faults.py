"""No single flip in a wrapper's registers turns a refusal into "valid". See bus/flips/."""

import ctypes
from pathlib import Path
from typing import NamedTuple

import pytest

from signet.flow import builder, export, sources
from signet.spec.ports import Status
from tests.bus import stand_in
from verification import registers

FLIPS = Path(__file__).parent / "flips"
BUSES = [name for name, top in export.TOPS.items() if top.has_registers]


class Case(NamedTuple):
    status: Status  # that the engine gives
    context_len: int = 0
    streamed: bool = True
    appended: int = 0
    zeroize_cycle: int = -1
    by_stream: bool = False  # the appended bytes


class Outcome(ctypes.Structure):
    _fields_ = (
        ("unflipped", ctypes.c_int32),
        *((name, ctypes.c_uint64) for name in ("bits", "flips", "wrong")),
        ("first_wrong", ctypes.c_char * 200),
    )


def campaign(top, rtl, case):
    variant = builder.Variant(flags=(f"-DBUS_{top}",))
    options = builder.model_options(f"signet_{top}", variant)
    options += [f"-G{option}=1" for option in export.TOPS[top].options]
    harness = [*(FLIPS / ("peripheral" if top in BUSES else top)).iterdir(), FLIPS / "campaign.hpp"]
    harness += [sources.DRIVER / "signet.c", *sources.DRIVER.glob("*.h")]
    harness += [builder.HARNESS / "library.hpp"]
    library = ctypes.CDLL(str(registers.library(f"flips-{top}", options, rtl, harness, variant)))
    outcome = Outcome()
    library.campaign((ctypes.c_int32 * len(case))(*case), ctypes.byref(outcome))
    print(f"{top}: {outcome.bits} bits, {outcome.flips} flips, {outcome.wrong} wrong")
    return outcome


# Each with the status that it has unflipped. Codes 3, 5 and 9 are one bit from Ok. With Ok itself,
# a flip must not change the command.
CASES = {
    "valid": (Case(Status.OK, context_len=1), Status.OK),
    "invalid": (Case(Status.INVALID), Status.INVALID),
    "bad-command": (Case(Status.BAD_COMMAND), Status.BAD_COMMAND),
    "input-short": (Case(Status.INPUT_SHORT), Status.INPUT_SHORT),
    "zeroized": (Case(Status.OK, zeroize_cycle=20), Status.ZEROIZED),
}
BUS_CASES = CASES | {
    "invalid-by-window": (Case(Status.INVALID, streamed=False), Status.INVALID),
    "context-too-long": (Case(Status.OK, context_len=256), Status.BAD_COMMAND),
    # A signed message with more after it, which a flip must not drop.
    **{
        f"{size}-appended": (Case(Status.OK, streamed=False, appended=size), Status.INVALID)
        for size in (1, 4, 8)
    },
    **{
        f"{size}-appended-by-stream": (
            Case(Status.OK, streamed=False, appended=size, by_stream=True),
            Status.INVALID,
        )
        for size in (1, 8)
    },
}


@pytest.mark.parametrize(
    ("top", "name"),
    [
        *(("ap_ctrl", name) for name in CASES),
        *(
            pytest.param(bus, name, marks=[pytest.mark.extended] * (bus != "axi"))
            for bus in BUSES
            for name in BUS_CASES
        ),
    ],
)
def test_no_flip_gives_valid(top, name):
    case, status = BUS_CASES[name]
    outcome = campaign(top, stand_in.rtl(), case)
    assert outcome.unflipped == status
    assert outcome.flips > 0
    assert outcome.wrong == 0, outcome.first_wrong


@pytest.mark.extended
@pytest.mark.parametrize(
    ("top", "module", "guard", "name"),
    [
        ("ap_ctrl", "ap_ctrl", b"ok_q && ", "bad-command"),
        ("axi", "result_guard", b" && !miscounted_q", "4-appended"),
        ("axi", "result_guard", b" || appending_q", "1-appended-by-stream"),
    ],
)
def test_flips_find_a_missing_guard(top, module, guard, name):
    rtl, file = stand_in.rtl(), f"bus/signet_{module}.sv"
    assert rtl[file].count(guard) == 1
    rtl[file] = rtl[file].replace(guard, b"")
    assert campaign(top, rtl, BUS_CASES[name][0]).wrong > 0
