"""signet_axi around the stand-in, driven by cocotbext-axi."""

import random

import cocotb
from bench import ECHO, HANG, REFUSE, SWALLOW, Bench, packet, test
from cocotb.simtime import get_sim_time
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi.axil_channels import AxiLiteARTransaction

from signet.spec.ports import Op, Status
from verification.support.peripheral import REGS

READABLE = {*range(0x00, 0x30, 4), 0x38, 0x3C} - {0x0C}
WRITABLE = {0x08, 0x0C, 0x14, 0x18, 0x1C, 0x40}
STALLS = cocotb.parametrize(stall=[0, 0.5])


def field(value, name):
    return (value & REGS[name]) >> REGS.get(f"{name}_SHIFT", REGS[name].bit_length() - 1)


class Peripheral(Bench):
    def __init__(self, ports):
        super().__init__(ports, ports.clk_i, ports.rst_ni)
        self.bus = AxiLiteMaster(AxiLiteBus.from_prefix(ports, "s_axil"), *self.timing)
        writes, reads = self.bus.write_if, self.bus.read_if
        self.channels += [writes.aw_channel, writes.w_channel, writes.b_channel]
        self.channels += [reads.ar_channel, reads.r_channel]

    async def read(self, place, expect=AxiResp.OKAY):
        reply = await self.bus.read(REGS.get(f"REG_{place}", place), 4)
        assert reply.resp == expect, place
        return int.from_bytes(reply.data, "little")

    async def write(self, place, value, expect=AxiResp.OKAY):
        reply = await self.bus.write(REGS.get(f"REG_{place}", place), value.to_bytes(4, "little"))
        assert reply.resp == expect, place

    async def control(self, name):
        await self.write("CONTROL", REGS[f"CONTROL_{name}"])

    async def status(self, name):
        return field(await self.read("STATUS"), f"STATUS_{name}")

    async def command(self, manner=ECHO, *flags, op=Op.SIGN, alg=0, context_len=0):
        flags = sum(REGS[f"COMMAND_{flag}"] for flag in flags)
        await self.write("COMMAND", op | alg << 4 | manner << 8 | flags | context_len << 16)

    async def put(self, data):
        """Single bytes and bursts of words, as the room allows."""
        while data:
            room = min(await self.status("IN_ROOM"), len(data))
            if room >= 4 and random.random() < 0.7:
                count = random.randint(1, room // 4) * 4
                assert (await self.bus.write(0x100, data[:count])).resp == AxiResp.OKAY
                data = data[count:]
            elif room:
                await self.write("IN_BYTE", data[0] | 0xABCDEF00)
                data = data[1:]

    async def get(self):
        data = b""
        while field(status := await self.read("STATUS"), "STATUS_BUSY"):
            assert field(status, "STATUS_RESULT") == Status.NONE
            level = field(status, "STATUS_OUT_LEVEL")
            if level >= 4 and random.random() < 0.7:
                reply = await self.bus.read(0x200, random.randint(1, level // 4) * 4)
                assert reply.resp == AxiResp.OKAY
                data += reply.data
            elif level:
                data += bytes([await self.read("OUT_BYTE")])
        return field(status, "STATUS_RESULT"), data

    async def until(self, name, value):
        while await self.status(name) != value:
            pass

    async def result(self):
        await self.until("BUSY", 0)
        return await self.status("RESULT")

    async def exchange(self, data, manner=ECHO, *flags, **command):
        await self.command(manner, *flags, **command)
        if "STREAM_IN" in flags:
            self.send(data)
        else:
            await self.put(data)
            await self.control("END_INPUT")
        result, output = await self.get()
        return result, output + b"".join(self.received())

    async def works(self):
        await self.write("ERROR", 0xF)
        data = packet(21)
        assert await self.exchange(data) == (Status.OK, data)
        assert await self.read("ERROR") == 0


@test
async def identity_and_counters(dut):
    bench = await Peripheral(dut.axi).start(0.3)
    assert await bench.read("ID") == int.from_bytes(b"SGN\x01", "big")
    assert await bench.read("CAPABILITY") == 0x700AB
    assert await bench.read("BUILD") == 0x21842
    assert await bench.read("LIMITS") == 1234 << 16 | 0xFFFF
    assert await bench.read("STATUS") == 0
    await bench.exchange(b"", op=5, alg=6, context_len=255)
    counters = [await bench.read(name) for name in ("CYCLES_HIGH", "CYCLES_LOW", "ATTEMPTS")]
    assert counters == [0xA5B6, 0xCDEF01FF, 1234]


@test
@STALLS
async def every_length_through_the_windows(dut, stall):
    bench = await Peripheral(dut.axi).start(stall)
    for length in [*range(18), 255, 256, 257, 777]:
        data = packet(length)
        assert await bench.exchange(data) == (Status.OK, data)
    assert await bench.read("ERROR") == 0


@test
@STALLS
async def streams_and_windows_in_every_mix(dut, stall):
    bench = await Peripheral(dut.axi).start(stall)
    for flags in (["STREAM_IN"], ["STREAM_OUT"], ["STREAM_IN", "STREAM_OUT"]):
        for length in (0, 1, 8, 15, 300):
            data = packet(length)
            assert await bench.exchange(data, ECHO, *flags) == (Status.OK, data)
        assert await bench.exchange(data, REFUSE, *flags) == (Status.BAD_COMMAND, b"")
        assert await bench.exchange(data, SWALLOW, *flags) == (Status.INVALID, b"")


@test
@STALLS
async def packets_are_appended_at_every_offset(dut, stall):
    bench = await Peripheral(dut.axi).start(stall)
    for head in range(9):
        parts = [packet(head), packet(random.choice([0, 3, 5, 8, 13, 300])), packet(2), packet(29)]
        await bench.command()
        for by_window, by_stream in zip(parts[::2], parts[1::2], strict=True):
            await bench.put(by_window)
            await bench.control("APPEND")
            assert await bench.status("IN_ROOM") == 0
            if by_stream is parts[-1]:
                await bench.control("END_INPUT")
                await bench.cycles(30)
            bench.send(by_stream)
        assert await bench.get() == (Status.OK, b"".join(parts))
    assert await bench.read("ERROR") == 0


@test
async def a_refused_command_drains_what_is_appended(dut):
    bench = await Peripheral(dut.axi).start(0.2)
    await bench.command(REFUSE)
    await bench.write("CONTROL", REGS["CONTROL_APPEND"] | REGS["CONTROL_END_INPUT"])
    bench.send(packet(700))
    assert await bench.result() == Status.BAD_COMMAND and bench.source.idle()
    await bench.works()


@test
@cocotb.parametrize(mistake=["no streams", "twice", "after the end", "with STREAM_IN", "a hole"])
async def an_append_that_cannot_be_served_ends_the_command(dut, mistake):
    bench = await Peripheral(dut.plain_axi if mistake == "no streams" else dut.axi).start(0.2)
    await bench.command(HANG, *["STREAM_IN"] * (mistake == "with STREAM_IN"))
    if first := {"twice": "APPEND", "after the end": "END_INPUT"}.get(mistake):
        await bench.control(first)
    await bench.control("APPEND")
    if mistake == "a hole":
        bench.send(packet(8), [1, 0, 1, 1, 1, 1, 1, 1])
    assert await bench.result() == Status.ABORTED
    assert await bench.read("ERROR") == REGS["ERROR_ACCESS"]
    await bench.works()


@test
@STALLS
async def every_command_can_be_made_to_send_one_packet(dut, stall):
    bench = await Peripheral(dut.axi).start(stall)
    flags, data = ("STREAM_OUT", "ALWAYS_PACKET"), packet(20)
    for manner, result, output in [
        (ECHO, Status.OK, data),
        (REFUSE, Status.BAD_COMMAND, b""),
        (SWALLOW, Status.INVALID, b""),
    ]:
        await bench.command(manner, *flags)
        await bench.put(data)
        await bench.control("END_INPUT")
        assert (await bench.result(), bench.received()) == (result, [output])

    await bench.works()
    await bench.command(ECHO, *flags, context_len=256)
    assert (await bench.result(), bench.received()) == (Status.BAD_COMMAND, [b""])
    for delay in (0, 60):
        await bench.command(HANG, *flags)
        await bench.cycles(delay)
        await bench.control("ABORT")
        assert (await bench.result(), bench.received()) == (Status.ABORTED, [b""])

    bench.stop_sink()
    await bench.command(ECHO, *flags, context_len=256)
    await bench.cycles(20)
    assert await bench.status("BUSY")
    await bench.control("ZEROIZE")
    assert await bench.result() == Status.ZEROIZED


@test
async def every_illegal_access_gets_an_error(dut):
    bench = await Peripheral(dut.axi).start(0.2)
    for address in [*range(0, 0x48, 4), 0xFC, 0x100, 0x1FC, 0x200, 0x2FC, 0x300, 0x408, 0xFFC]:
        if address in READABLE:
            await bench.read(address)
        else:
            assert await bench.read(address, AxiResp.SLVERR) == 0
        if address not in WRITABLE:
            await bench.write(address, 0xFFFFFFFF, AxiResp.SLVERR)
    expected = REGS["ERROR_ACCESS"] | REGS["ERROR_OVERFLOW"] | REGS["ERROR_UNDERFLOW"]
    assert await bench.read("ERROR") == expected
    await bench.write("ERROR", REGS["ERROR_OVERFLOW"])
    assert await bench.read("ERROR") == expected - REGS["ERROR_OVERFLOW"]
    await bench.works()

    for offset, length in [(0, 1), (0, 3), (1, 3), (2, 2)]:
        assert (await bench.bus.write(0x1C + offset, b"\x0f" * length)).resp == AxiResp.SLVERR
    assert await bench.read("IRQ_ENABLE") == 0
    assert await bench.read("ERROR") == REGS["ERROR_ACCESS"]
    await bench.bus.read_if.ar_channel.send(AxiLiteARTransaction(araddr=2))
    reply = await bench.bus.read_if.r_channel.recv()
    assert (reply.rresp, reply.rdata) == (AxiResp.SLVERR, 0)


@test
async def a_refused_access_ends_the_command(dut):
    bench = await Peripheral(dut.axi).start(0.2)

    async def overflow():
        await bench.put(packet(253))
        assert await bench.status("IN_ROOM") == 3
        await bench.write("IN_WORDS", 1, AxiResp.SLVERR)

    async def overflow_by_a_byte():
        await bench.put(packet(256))
        await bench.write("IN_BYTE", 1, AxiResp.SLVERR)

    async def write_past_the_end():
        await bench.until("IN_ROOM", 256)
        await bench.control("END_INPUT")
        await bench.write("IN_BYTE", 1, AxiResp.SLVERR)

    async def read_a_word_of_three_bytes():
        await bench.put(b"abc")
        await bench.control("END_INPUT")
        await bench.until("OUT_LEVEL", 3)
        assert await bench.read("OUT_WORDS", AxiResp.SLVERR) == 0

    for manner, mistake, error in [
        (HANG, overflow, "OVERFLOW"),
        (HANG, overflow_by_a_byte, "OVERFLOW"),
        (HANG, write_past_the_end, "OVERFLOW"),
        (ECHO, read_a_word_of_three_bytes, "UNDERFLOW"),
        (ECHO, lambda: bench.read("OUT_BYTE", AxiResp.SLVERR), "UNDERFLOW"),
        (ECHO, lambda: bench.write("COMMAND", 0xFF, AxiResp.SLVERR), "BUSY"),
        (ECHO, lambda: bench.bus.write(0x100, b"ab"), "ACCESS"),
    ]:
        await bench.command(manner)
        await mistake()
        assert await bench.result() == Status.ABORTED
        assert await bench.read("ERROR") == REGS[f"ERROR_{error}"]
        assert await bench.read("COMMAND") == Op.SIGN | manner << 8
        await bench.works()


@test
async def an_engine_that_hangs_does_not_hang_the_bus(dut):
    bench = await Peripheral(dut.axi).start(0)
    await bench.command(HANG)
    await bench.until("IN_ROOM", 256)
    start = get_sim_time("ns")
    writes = [cocotb.start_soon(bench.bus.write(0x100, bytes(4))) for _ in range(100)]
    reads = [cocotb.start_soon(bench.bus.read(0, 4)) for _ in range(100)]
    await reads[-1]
    assert writes[90].done(), "reads and writes take turns"
    responses = [(await write).resp for write in writes]
    assert get_sim_time("ns") - start <= 10 * (2 * 200 + 10)
    assert responses.index(AxiResp.SLVERR) == 64


@test
async def what_a_build_lacks_is_a_bad_command(dut):
    bench = await Peripheral(dut.plain_axi).start(0.2)
    assert await bench.read("CAPABILITY") == 0xF
    assert await bench.read("LIMITS") == 821 << 16 | 80
    for flags, context_len in [(["STREAM_IN"], 0), (["STREAM_OUT"], 0), ([], 256), ([], 257)]:
        await bench.works()
        await bench.write("IRQ_STATUS", REGS["IRQ_STATUS_DONE"])
        await bench.command(ECHO, *flags, context_len=context_len)
        assert await bench.read("STATUS") == Status.BAD_COMMAND
        assert await bench.read("IRQ_STATUS") == REGS["IRQ_STATUS_DONE"]
    await bench.store_key(packet(32), 0)
    reply = await bench.exchange(b"data", ECHO, "STORED_KEY", op=Op.SIGN_FROM_SEED)
    assert reply == (Status.BAD_COMMAND, b"")


@test
async def each_source_raises_the_interrupt(dut):
    bench = await Peripheral(dut.axi).start(0.2)

    async def pending():
        raised = set()
        for name in ("DONE", "INPUT", "OUTPUT", "ERROR"):
            await bench.write("IRQ_ENABLE", REGS[f"IRQ_ENABLE_{name}"])
            shown = field(await bench.read("IRQ_STATUS"), f"IRQ_STATUS_{name}")
            assert bench.ports.irq_o.value == shown
            raised |= {name} if shown else set()
        return raised

    assert await pending() == set()
    await bench.command(HANG)
    await bench.put(packet(128))
    assert await pending() == {"INPUT"}
    await bench.put(packet(1))
    assert await pending() == set()
    await bench.control("ABORT")
    await bench.result()
    assert await pending() == {"DONE"}

    await bench.command()
    await bench.put(b"abc")
    await bench.control("END_INPUT")
    await bench.until("OUT_LEVEL", 3)
    assert await pending() == {"OUTPUT"}
    await bench.get()
    await bench.write("IRQ_STATUS", REGS["IRQ_STATUS_DONE"])
    await bench.read(0x40, AxiResp.SLVERR)
    assert await pending() == {"ERROR"}


@test
async def abort_or_zeroize_at_any_time(dut):
    bench = await Peripheral(dut.axi).start(0.2)
    causes = [
        (lambda: bench.control("ABORT"), Status.ABORTED),
        (lambda: bench.control("ZEROIZE"), Status.ZEROIZED),
        (lambda: bench.pulse(bench.ports.zeroize_i), Status.ZEROIZED),
    ]
    for delay in range(0, 240, 5):
        cause, expected = causes[delay % 3]
        await bench.command(ECHO, "STREAM_IN")
        bench.send(packet(280))
        await bench.cycles(delay)
        await cause()
        assert await bench.result() == expected
        # What STATUS allowed a moment ago is no error, and gives nothing away.
        await bench.write("IN_WORDS", 1)
        assert await bench.read("OUT_WORDS") == await bench.read("OUT_BYTE") == 0
        assert await bench.read("STATUS") == expected
        bench.source.clear()
        bench.source.assert_reset()
        await bench.works()


@test
async def output_is_out_of_reach_before_the_wipe_gets_to_it(dut):
    bench = await Peripheral(dut.axi).start(0)
    await bench.command(ECHO, "STREAM_IN")
    bench.send(packet(256))
    await bench.until("OUT_LEVEL", 256)
    await bench.bus.read(0x200, 200)
    await bench.control("ZEROIZE")
    assert await bench.read("OUT_WORDS") == 0


@test
async def nothing_of_a_packet_or_a_seed_stays(dut):
    bench = await Peripheral(dut.axi).start(0)

    async def state_after(ending, delay, secret):
        random.seed(delay)
        await bench.pulse(bench.reset_n, 0)
        await bench.store_key(secret[:32], 0)
        await bench.command(ECHO, "STORED_KEY", op=Op.SIGN_FROM_SEED)
        await bench.put(secret[32:])
        await bench.control("END_INPUT")
        await bench.cycles(delay)
        before = bench.state()
        await ending()
        await bench.cycles(45)
        # The master's own last word stays on WDATA.
        await bench.write("IRQ_ENABLE", 0)
        await bench.cycles(2)
        return before, bench.state()

    async def read_all_then_forget_the_seed():
        await bench.get()
        await bench.store_key(bytes(32), 0)

    for ending in (
        read_all_then_forget_the_seed,
        lambda: bench.control("ZEROIZE"),
        lambda: bench.pulse(bench.reset_n, 0),
    ):
        for delay in (1, 150):
            one = await state_after(ending, delay, bytes([0x11]) * 333)
            other = await state_after(ending, delay, bytes([0xEE]) * 333)
            before, after = (
                [n for n in a if a[n] != b[n]] for a, b in zip(one, other, strict=True)
            )
            assert any("in_window" in name and "words[" in name for name in before)
            assert any("seed_q" in name for name in before)
            assert after == []


@test
async def only_a_whole_seed_in_order_counts(dut):
    bench = await Peripheral(dut.axi).start(0.2)

    async def use():
        return await bench.exchange(b"rest", ECHO, "STORED_KEY", op=Op.SIGN_FROM_SEED, alg=2)

    for order in ([0], [3], [7], range(7), range(1, 8), [0, 1, 2, 2, 3, 4, 5, 6, 7]):
        seed = packet(32)
        await bench.store_key(seed, 2)
        assert await bench.read("KEY_PORT") == 0x21
        assert await use() == (Status.OK, seed + b"rest")
        await bench.store_key(packet(32), 2, order)
        assert await use() == (Status.NO_KEY, b"")


@test
async def locked_seed_is_not_overwritten(dut):
    bench = await Peripheral(dut.axi).start(0.2)
    seed = packet(32)
    await bench.store_key(seed, 2)
    await bench.pulse(bench.ports.key_lock_i)
    await bench.store_key(packet(32), 2)
    reply = await bench.exchange(b"rest", ECHO, "STORED_KEY", op=Op.SIGN_FROM_SEED, alg=2)
    assert reply == (Status.OK, seed + b"rest")


@test
async def stored_seed_serves_its_own_algorithm_and_two_operations(dut):
    bench = await Peripheral(dut.axi).start(0.2)
    await bench.store_key(packet(32), 2)
    for op, alg, status in [
        (Op.SIGN_FROM_SEED, 1, Status.NO_KEY),
        (Op.SIGN, 2, Status.BAD_COMMAND),
    ]:
        assert await bench.exchange(b"rest", ECHO, "STORED_KEY", op=op, alg=alg) == (status, b"")


@test
async def stored_seed_serves_no_qtesla_set(dut):
    bench = await Peripheral(dut.axi).start(0.2)
    for alg in range(12, 16):
        await bench.store_key(packet(32), alg)
        for op in (Op.KEYGEN, Op.SIGN_FROM_SEED):
            result = await bench.exchange(b"", ECHO, "STORED_KEY", op=op, alg=alg)
            assert result == (Status.BAD_COMMAND, b"")
