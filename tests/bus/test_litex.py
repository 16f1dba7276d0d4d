"""A LiteX SoC, made from its packages as the manual shows, verifies a signature from C."""

import re
from pathlib import Path

import pytest
from litex.build.generic_platform import Pins
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.cores.gpio import GPIOOut
from litex.soc.integration import export as headers
from litex.soc.integration.soc_core import SoCCore

from signet.flow import toolchain, verilator
from signet.flow.soc import firmware
from verification.support import reference
from verification.support.reference import ML_DSA_44

GUIDE = (Path(__file__).parents[2] / "docs" / "integration.md").read_text(encoding="utf-8")

PROGRAM = """
#include "mem.h"
#include "signet.h"
static const uint8_t pk[] = {%s}, sig[] = {%s};
static signet_result_t verify(signet_t *dev, const char *text) {
  const signet_key_t key = {SIGNET_ML_DSA_44, SIGNET_KEY_BYTES, pk, sizeof pk};
  return signet_verify(dev, &key, NULL, sig, sizeof sig, (const uint8_t *)text, 2);
}
int main(void) {
  signet_t dev;
  uint32_t report = 0x80 | (signet_init(&dev, SIGNET_BASE) == SIGNET_OK);
  report |= verify(&dev, "ab") == SIGNET_OK ? 2 : 0;
  report |= verify(&dev, "ac") == SIGNET_ERR_INVALID ? 4 : 0;
  *(volatile uint32_t *)%du = report;
  return 0;
}
"""

BENCH = """
module bench;
  reg clk = 0;
  wire [7:0] report;
  sim soc (.sys_clk(clk), .report(report));
  initial begin
    for (int i = 0; i < 400000 && !report[7]; i++) #1 clk = !clk;
    $display("report %h", report);
  end
endmodule
"""


@pytest.mark.extended
def test_soc_verifies_from_c(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    platform = SimPlatform("SIM", [("sys_clk", 0, Pins(1)), ("report", 0, Pins(8))])
    memories = {"integrated_rom_size": 0x10000, "integrated_rom_mode": "rwx"}
    soc = SoCCore(platform, 1_000_000, cpu_type="vexriscv", with_uart=False, **memories)
    soc.crg = CRG(platform.request("sys_clk"))
    soc.report = GPIOOut(platform.request("report"))
    exec(re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1], {"soc": soc})
    soc.finalize()
    assert "SIGNET_INTERRUPT" in soc.constants

    (tmp_path / "mem.h").write_text(headers.get_mem_header(soc.mem_regions))
    arrays = reference.keys(ML_DSA_44)[0], reference.sign(ML_DSA_44, b"ab")
    values = *(",".join(map(str, each)) for each in arrays), soc.csr_regions["report"].origin
    (tmp_path / "main.c").write_text(PROGRAM % values)
    driver = [tmp_path / "build/signet/driver" / name for name in ("signet.c", "signet_sign.c")]
    image = firmware.build([tmp_path / "main.c", *driver], includes=[tmp_path])
    soc.rom.mem.init = [int.from_bytes(image[n : n + 4], "little") for n in range(0, len(image), 4)]

    platform.finalize(fragment := soc.get_fragment())
    platform.get_verilog(fragment, name="sim", regular_comb=False).write("sim.v")
    (tmp_path / "bench.sv").write_text(BENCH)
    files = ["bench.sv", "sim.v", *(source[0] for source in platform.sources)]
    options = ["--binary", "-Wno-fatal", "--top-module", "bench", "-MAKEFLAGS", "OPT_FAST=-O0"]
    verilator.run([*options, *files], folder=tmp_path)
    assert "report 87" in toolchain.execute("the SoC", ["obj_dir/Vbench"], tmp_path)
