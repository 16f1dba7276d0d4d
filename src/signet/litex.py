"""Signet as a peripheral of a LiteX SoC. It needs the extra `litex`."""

from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from migen import ClockSignal, Instance, Module, ResetSignal, Signal

from signet.flow import export
from signet.flow.export import verilog
from signet.spec import presets
from signet.spec.presets import Preset

_REGION_BYTES = 0x1000
# The inputs of the options, which are off.
_UNUSED = "s_axis_tvalid s_axis_tdata s_axis_tkeep s_axis_tlast m_axis_tready "
_UNUSED += "key_valid_i key_index_i key_data_i key_alg_i key_lock_i key_share_i "
_UNUSED += "entropy_valid_i entropy_i"


class Signet(Module):  # type: ignore[misc]
    """A Wishbone slave in the clock domain sys. Drive `zeroize` from a tamper signal, if any."""

    def __init__(self, platform: Any, build: Preset, folder: Path) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, adr_width=30, addressing="word")
        self.irq, self.zeroize, ack, error = Signal(), Signal(), Signal(), Signal()
        # LiteX takes an interrupt from an event manager. Ours has its registers in the peripheral.
        self.ev = SimpleNamespace(irq=self.irq)
        # As plain Verilog, it goes through every toolchain that LiteX drives.
        export.run(build, folder, force=True, top="wishbone", language="verilog")
        platform.add_source(str(folder / verilog.FILE))
        # Some of LiteX's CPUs would wait for ever after an error. The driver reads ERROR.
        self.comb += bus.ack.eq(ack | error)
        self.specials += Instance(
            export.TOPS["wishbone"].module,
            i_clk_i=ClockSignal(),
            i_rst_ni=~ResetSignal(),
            i_wb_cyc_i=bus.cyc,
            i_wb_stb_i=bus.stb,
            i_wb_we_i=bus.we,
            i_wb_adr_i=bus.adr[:10],
            i_wb_sel_i=bus.sel,
            i_wb_dat_i=bus.dat_w,
            o_wb_dat_o=bus.dat_r,
            o_wb_ack_o=ack,
            o_wb_err_o=error,
            i_zeroize_i=self.zeroize,
            o_irq_o=self.irq,
            **{f"i_{name}": 0 for name in _UNUSED.split()},
        )


def add_signet(
    soc: Any,
    preset: str | Preset | None = None,
    params: Mapping[str, int] | None = None,
    *,
    name: str = "signet",
    origin: int | None = None,
    folder: str | Path | None = None,
) -> Signet:
    """Put a build on the SoC's bus, uncached, and give it an interrupt if the CPU has them.

    LiteX's headers then define SIGNET_BASE and SIGNET_INTERRUPT. The RTL and the C driver are
    written anew to `folder`, which is build/signet unless given.
    """
    build = presets.lookup(preset).with_parameters(params or {})
    core = Signet(soc.platform, build, Path(folder or Path("build", name)).absolute())
    soc.add_module(name, core)
    soc.bus.add_slave(name, core.bus, SoCRegion(origin=origin, size=_REGION_BYTES, cached=False))
    if soc.irq.enabled:
        soc.irq.add(name)
    return core
