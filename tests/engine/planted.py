"""An engine with leaks in it, for the checks of secrets and of timing to find."""

from signet.spec import presets
from verification.bench.engine import Engine

LEAKS = (
    # The RAMs' output registers are not flushed.
    ("common/signet_bank.sv", b"read_i || wipe_i.read", b"read_i"),
    # A held zeroize gets no further than the first word.
    ("core/signet_command.sv", b"(zeroize_i && rst_ni)", b"(1'b0)"),
    # The store unit reads on after an odd coefficient, which takes no cycle.
    (
        "schemes/mldsa/signet_store.sv",
        b"assign read_o = groups_left_q",
        b"assign read_o = (steps_q[2].group && result_i[0][0]) || groups_left_q",
    ),
)


def leaky_design():
    rtl = Engine.rtl()
    for file, right, wrong in LEAKS:
        assert rtl[file].count(right) == 1, file
        rtl[file] = rtl[file].replace(right, wrong)
    return Engine.design(presets.TINY, rtl)
