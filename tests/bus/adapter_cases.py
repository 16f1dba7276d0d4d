"""The peripheral on Wishbone, APB and AHB-Lite, each driven by its cocotbext package."""

import random

import cocotb
from axi_cases import READABLE, WRITABLE, field
from bench import ECHO, HANG, Bench, packet, test
from cocotbext.ahb import AHBBus, AHBLiteMaster, AHBResp
from cocotbext.apb import ApbBus, ApbMaster
from cocotbext.wishbone.driver import WBOp, WishboneMaster

from signet.spec.ports import Op, Status
from verification.support.peripheral import REGS


class Adapter(Bench):
    """`burst` makes accesses back to back. A value of None is a read, and gives the word."""

    def __init__(self, ports):
        super().__init__(ports, ports.clk_i, ports.rst_ni)

    async def access(self, place, value=None, **how):
        await self.cycles(random.choice([1, 1, 3]))
        return (await self.burst(REGS.get(f"REG_{place}", place), [value], **how))[0]

    async def exchange(self, data, appended=None):
        await self.access("COMMAND", Op.SIGN | ECHO << 8)
        while data:
            room = min(field(await self.access("STATUS"), "STATUS_IN_ROOM"), len(data))
            if words := [int.from_bytes(data[n : n + 4], "little") for n in range(0, room - 3, 4)]:
                await self.burst(REGS["REG_IN_WORDS"], words)
            for byte in data[4 * len(words) : room]:
                await self.access("IN_BYTE", byte)
            data = data[room:]
        if appended:
            await self.access("CONTROL", REGS["CONTROL_APPEND"])
            self.send(appended)
        await self.access("CONTROL", REGS["CONTROL_END_INPUT"])
        while field(status := await self.access("STATUS"), "STATUS_BUSY"):
            level = field(status, "STATUS_OUT_LEVEL")
            words = (
                await self.burst(REGS["REG_OUT_WORDS"], [None] * (level // 4)) if level > 3 else []
            )
            data += b"".join(word.to_bytes(4, "little") for word in words)
            data += bytes([await self.access("OUT_BYTE") for _ in range(level % 4)])
        assert status == Status.OK | REGS["STATUS_OK"]
        return data


class Wishbone(Adapter):
    def __init__(self, ports):
        super().__init__(ports)
        names = {name: f"{name}_i" for name in ("cyc", "stb", "we", "adr", "sel")}
        names |= {"datwr": "dat_i", "datrd": "dat_o", "ack": "ack_o", "err": "err_o"}
        self.bus = WishboneMaster(ports, "wb", self.clock, signals_dict=names)

    async def burst(self, address, values, *, refused=False, partial=False):
        sel = 0x3 if partial else 0xF
        operations = [WBOp(address // 4, v, random.choice([0, 0, 0, 2]), sel) for v in values]
        replies = await self.bus.send_cycle(operations)
        assert [reply.ack for reply in replies] == [1 + refused] * len(values), address
        return [int(reply.datrd) for reply in replies]


class Apb(Adapter):
    def __init__(self, ports):
        super().__init__(ports)
        self.bus = ApbMaster(ApbBus.from_prefix(ports, "s_apb"), self.clock)

    async def burst(self, address, values, *, refused=False, partial=False):
        """The master raises an error if PSLVERR is not as expected."""
        words = []
        for value in values:
            if value is None:
                word = await self.bus.read(address, error_expected=refused)
                words.append(int.from_bytes(word, "little"))
            else:
                strobes = 0x3 if partial else 0xF
                await self.bus.write(address, value, strb=strobes, error_expected=refused)
                words.append(0)
        return words


class Ahb(Adapter):
    def __init__(self, ports):
        super().__init__(ports)
        names = {name: name for name in AHBBus._signals} | {"hready": "hreadyout"}
        bus = AHBBus.from_prefix(ports, "s_ahb", signals=names, optional_signals=["hsel"])
        self.bus = AHBLiteMaster(bus, self.clock, self.reset_n)

    async def burst(self, address, values, *, refused=False, partial=False):
        count, writes = len(values), [int(value is not None) for value in values]
        words, sizes = [value or 0 for value in values], [2 if partial else 4] * count
        replies = await self.bus.custom([address] * count, words, writes, sizes, pip=True)
        assert [reply["resp"] == AHBResp.ERROR for reply in replies] == [refused] * count, address
        return [int(reply["data"], 16) for reply in replies]


EACH_BUS = cocotb.parametrize(bus=["wishbone", "apb", "ahb"])


async def start(dut, bus):
    return await {"wishbone": Wishbone, "apb": Apb, "ahb": Ahb}[bus](dut[bus]).start(0.3)


@test
@EACH_BUS
async def packets_of_every_length(dut, bus):
    bench = await start(dut, bus)
    assert await bench.access("ID") == int.from_bytes(b"SGN\x01", "big")
    for length in [*range(10), 256, 301]:
        data = packet(length)
        assert await bench.exchange(data) == data
    assert await bench.exchange(b"key", data) == b"key" + data


@test
@EACH_BUS
async def every_illegal_access_gets_an_error(dut, bus):
    bench = await start(dut, bus)
    for address in [*range(0, 0x48, 4), 0x100, 0x200, 0xFFC]:
        word = await bench.access(address, refused=address not in READABLE)
        assert address in READABLE or word == 0
        if address not in WRITABLE:
            await bench.access(address, 0xFFFFFFFF, refused=True)
    await bench.access("IRQ_ENABLE", 0xF, refused=True, partial=True)
    assert await bench.access("IRQ_ENABLE") == 0
    await bench.access("ERROR", 0xF)
    assert await bench.exchange(b"works again") == b"works again"


@test
@EACH_BUS
async def a_refused_access_ends_the_command(dut, bus):
    bench = await start(dut, bus)
    await bench.access("COMMAND", Op.SIGN | HANG << 8)
    while field(await bench.access("STATUS"), "STATUS_IN_ROOM") != 256:
        pass
    await bench.burst(REGS["REG_IN_WORDS"], [1] * 64)
    await bench.access("IN_WORDS", 1, refused=True)
    await bench.cycles(20)
    assert await bench.access("STATUS") == Status.ABORTED | REGS["STATUS_ERROR"]
    assert await bench.access("ERROR") == REGS["ERROR_OVERFLOW"]
