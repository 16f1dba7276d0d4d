"""A master that changes its write before READY, which an assertion must stop."""

from bench import Bench, test


@test
async def address_changes(dut):
    bench = await Bench(dut.axi, dut.axi.clk_i, dut.axi.rst_ni).start(0)
    dut.axi.s_axil_awvalid.value = dut.axi.s_axil_wvalid.value = dut.axi.s_axil_bready.value = 1
    for address in range(0, 32, 4):
        dut.axi.s_axil_awaddr.value = address
        await bench.cycles(1)
