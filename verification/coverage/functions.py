"""What it takes for Verilator to count the lines of functions."""

import re

#: These only work out constants while the RTL is elaborated, so no simulation calls them.
ELABORATED = {
    *("belows", "block_bits", "boundaries", "falcon_rotation", "fetched_bit", "format_of"),
    *("larger", "layout_of", "limits_of", "needs_of", "pass_latency", "pll_hz"),
    *("residue_bits", "rho_offsets", "round_constants", "running_bits", "smaller", "swapped_bit"),
    *("choosing", "size_of", "start_of", "table_of", "worst_lag", "zetas"),
    *("adder_cycles", "convert_cycles", "low_offsets", "round_cycles"),
    *("bits_moved_by", "context_bits", "moved_bit", "scratch_slots", "slots_in"),
}

_FUNCTION = re.compile(r"function automatic [^(]*?(\w+)\(.*?endfunction", re.DOTALL)


def countable(text: str) -> str:
    """Verilator counts a block at its end, which a `return` skips, so assign the result instead.

    Every line keeps its number. If this changed what a function does, the tests would fail.
    """

    def assigning(function: re.Match[str]) -> str:
        body, name = function[0], function[1]
        if name in ELABORATED:
            return body
        body = re.sub(r"(return [^;]*;\s*)return ", r"\1else return ", body)
        return body.replace("return ", f"{name} = ")

    return _FUNCTION.sub(assigning, text)


def elaborated_lines(text: str) -> set[int]:
    return {
        line
        for function in _FUNCTION.finditer(text)
        if function[1] in ELABORATED
        for line in range(*(text.count("\n", 0, at) + 1 for at in function.span()))
    }
