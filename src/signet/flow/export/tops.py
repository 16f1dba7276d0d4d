"""The modules that an integrator instantiates."""

from collections.abc import Mapping
from typing import NamedTuple

from signet.flow import sources
from signet.spec import presets
from signet.spec.errors import InputError


class Top(NamedTuple):
    module: str
    purpose: str
    options: tuple[str, ...] = ("Streams", "KeyPort")  # its parameters beside the engine's
    clock: str = "clk_i"
    reset: str = "rst_ni"

    @property
    def name(self) -> str:
        return self.module.removeprefix("signet_")

    @property
    def parameters(self) -> list[str]:
        return [*self.options, *presets.DEFAULT_PARAMETERS]

    @property
    def has_registers(self) -> bool:
        return "Streams" in self.options


TOPS: Mapping[str, Top] = {
    each.name: each
    for each in (
        Top(sources.TOP, "the engine, with no bus", ()),
        Top("signet_ap_ctrl", "the engine behind ap_ctrl_hs", ("KeyPort",), "ap_clk", "ap_rst_n"),
        Top("signet_axi", "the peripheral on AXI4-Lite"),
        Top("signet_wishbone", "the peripheral on classic Wishbone"),
        Top("signet_apb", "the peripheral on APB"),
        Top("signet_ahb", "the peripheral on AHB-Lite"),
    )
}


def lookup(name: str) -> Top:
    """Return a top by its name or its module's, in any letter case."""
    top = TOPS.get(str(name).casefold().removeprefix("signet_").replace("-", "_"))
    if top is None:
        raise InputError(f"unknown top {name!r}: choose from {', '.join(TOPS)}")
    return top
