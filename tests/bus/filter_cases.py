"""signet_public_filter alone: the stand-in for the engine makes no key pair to filter."""

from bench import test
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge

from signet.device import protocol
from signet.spec.algorithms import ML_DSA, RHO_BYTES
from signet.spec.ports import BEAT_BYTES


@test
async def public_beats_are_the_public_key(dut):
    ports = dut.filter
    Clock(ports.clk_i, 10, "ns").start()
    for alg in ML_DSA:
        beats = (alg.public_key_bytes + alg.private_key_bytes - RHO_BYTES) // BEAT_BYTES
        output = [beat.to_bytes(BEAT_BYTES) for beat in range(beats)]
        await FallingEdge(ports.clk_i)
        ports.restart_i.value, ports.level_i.value, ports.beat_i.value = 1, alg.code, 1
        await FallingEdge(ports.clk_i)
        ports.restart_i.value = 0
        shown, lasts = b"", []
        for beat in output:
            if ports.public_o.value:
                shown += beat
                lasts.append(bool(ports.last_o.value))
            await FallingEdge(ports.clk_i)
        assert shown == protocol.key_pair(alg, b"".join(output))[0]
        assert lasts.index(True) == len(lasts) - 1
