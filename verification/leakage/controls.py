"""Mistakes that are planted in the RTL, each of which a check must find."""

from typing import NamedTuple

from verification.leakage import gadgets
from verification.leakage.gadgets import Gadget
from verification.proofs.faults import Fault


class Probed(NamedTuple):
    gadget: Gadget
    fault: Fault


FOR_PROBING = {
    "one register dropped": Probed(
        gadgets.CHI,
        Fault("masked_chi", "^ crossed;", "^ (left & {right[0], right[1]}) ^ {2{mask}};"),
    ),
    "one mask for two purposes": Probed(gadgets.ADDER, Fault("masked_and", "{2{m}}", "{2{r}}")),
    "one carry opened alone": Probed(
        gadgets.BOUND, Fault("masked_round", "carries[0] ^ carries[1]", "carries[0]")
    ),
    "the quotients opened with no new mask": Probed(
        gadgets.DECOMPOSE, Fault("masked_round", "(residue_i)", "(residue_i & '0)")
    ),
}

REUSED_MASK = Fault("masked_adder", "(random_i[n])", "(random_i[n == 20 ? 19 : n])")
JOINED_BIT = Fault(
    "masked_load",
    "  assign wants_word",
    "  (* keep *) logic joined_q;\n"
    "  always_ff @(posedge clk_i) joined_q <= fields_q[0][0] ^ fields_q[1][0];\n"
    "  assign wants_word",
)
#: With a pattern for the finding that each must give.
FOR_STRUCTURE = {
    "one mask reused": (REUSED_MASK, "one random bit masks"),
    "one bit joined": (JOINED_BIT, r"both shares reach .*\.u_load\.joined_q"),
}

MASKS_OFF = Fault("random", "(Width'(streams))", "(Width'(streams) & '0)")
MASKS_OFF_TRACES = 1000
JOINED_BIT_WINDOW = "decoding"
