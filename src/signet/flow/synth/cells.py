"""The flow that counts area, and what each of its Xilinx 7-series cells occupies."""

from collections.abc import Mapping

from signet.spec.errors import ToolError

FLOW = "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf"

# What one cell of each type occupies.
_COSTS: dict[str, dict[str, float]] = {
    "lut": {
        **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
        **{"INV": 1, "SRL16E": 1, "SRLC16E": 1, "SRLC32E": 1},
        **{"RAM32X1S": 1, "RAM64X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4},
        **{"RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4, "RAM32M": 4, "RAM64M": 4},
    },
    "ff": {"FDRE": 1, "FDSE": 1, "FDCE": 1, "FDPE": 1},
    "dsp": {"DSP48E1": 1},
    "bram": {"RAMB18E1": 0.5, "RAMB36E1": 1},
}
# These lie beside the LUTs in a slice, or are no logic at all.
_FREE = {"CARRY4", "MUXF7", "MUXF8", "GND", "VCC", "$scopeinfo"}


def area(cells: Mapping[str, int]) -> dict[str, float]:
    """Add up the resources of a netlist, given the number of cells of each type."""
    if unknown := set(cells).difference(_FREE, *_COSTS.values()):
        raise ToolError(f"the netlist has cells of unknown area: {', '.join(sorted(unknown))}")
    return {
        resource: sum(cost * cells.get(cell, 0) for cell, cost in costs.items())
        for resource, costs in _COSTS.items()
    }
