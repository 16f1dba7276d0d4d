"""signet_ap_ctrl around the stand-in, driven by cocotbext-axi."""

import random

import cocotb
from bench import ECHO, HANG, REFUSE, SWALLOW, Bench, packet, test

from signet.spec.ports import Op, Status


class Block(Bench):
    def __init__(self, ports):
        super().__init__(ports, ports.ap_clk, ports.ap_rst_n)
        ports.ap_start.value = ports.abort_i.value = 0

    async def call(self, manner=ECHO, op=Op.SIGN, stored_key=0, hold_start=False):
        """Check the handshake in every cycle, and change the arguments as soon as it allows."""
        ports = self.ports
        ports.op_i.value, ports.mode_i.value, ports.stored_key_i.value = op, manner, stored_key
        ports.alg_i.value, ports.context_len_i.value = 1, 77
        ports.ap_start.value = 1
        readies = 0
        while True:
            await self.cycles(1)
            assert not ports.ap_idle.value
            if ports.ap_ready.value:
                readies += 1
                ports.ap_start.value = hold_start
                for argument in (ports.op_i, ports.alg_i, ports.mode_i, ports.stored_key_i):
                    argument.value = random.getrandbits(len(argument))
            if ports.ap_done.value:
                break
        assert readies == 1
        result = int(ports.ap_return.value)
        if not hold_start:
            await self.cycles(1)
            assert ports.ap_idle.value and not ports.ap_done.value
            assert ports.ap_return.value == result
        return result

    async def works(self):
        self.send(data := packet(30))
        assert (await self.call(), self.received()) == (Status.OK, [data])


@test
@cocotb.parametrize(stall=[0, 0.3, 0.8])
async def calls_back_to_back_take_one_packet_each(dut, stall):
    bench = await Block(dut.ap_ctrl).start(stall)
    calls = [(ECHO, packet(length)) for length in [*range(18), 200]]
    calls += [(manner, packet(length)) for manner in (REFUSE, SWALLOW) for length in (0, 8, 50)]
    random.shuffle(calls)
    for _, data in calls:
        bench.send(data)
    results = {ECHO: Status.OK, REFUSE: Status.BAD_COMMAND, SWALLOW: Status.INVALID}
    for manner, data in calls:
        assert await bench.call(manner, hold_start=True) == results[manner]
        assert int(bench.ports.cycles_o.value) == 0xA1B1CDEF0100 + 77
        await cocotb.triggers.ReadWrite()
        assert bench.received() == ([data] if manner == ECHO and data else [])
    assert bench.source.idle()


@test
async def tkeep(dut):
    bench = await Block(dut.ap_ctrl).start(0.3)
    data = packet(24)
    for hole in (0, 7, 12, 16, 22):
        bench.send(data, [int(index != hole) for index in range(24)])
        assert (await bench.call(), bench.received()) == (Status.INPUT_LONG, [])
    bench.send(data, [1] * 16 + [0] * 8)
    assert (await bench.call(), bench.received()) == (Status.OK, [data[:16]])


@test
async def abort_in_any_cycle_ends_the_output_packet_properly(dut):
    bench = await Block(dut.ap_ctrl).start(0.4)
    outcomes = set()
    for delay in range(1, 140):
        bench.send(data := packet(64))
        call = cocotb.start_soon(bench.call())
        await bench.cycles(delay)
        await bench.pulse(bench.ports.abort_i)
        result, output = await call, bench.received()
        assert output == [data] if result == Status.OK else result == Status.ABORTED
        assert len(output) <= 1 and data.startswith(b"".join(output))
        outcomes.add((result, output in ([], [data])))
        bench.source.clear()
        bench.source.assert_reset()
    assert outcomes == {(Status.OK, True), (Status.ABORTED, True), (Status.ABORTED, False)}
    await bench.works()


@test
async def only_zeroize_does_not_wait_for_the_sink(dut):
    bench = await Block(dut.ap_ctrl).start(0)
    bench.stop_sink()
    bench.send(packet(64))
    call = cocotb.start_soon(bench.call())
    await bench.cycles(150)
    await bench.pulse(bench.ports.abort_i)
    await bench.cycles(50)
    assert bench.ports.m_axis_tvalid.value and not call.done()
    await bench.pulse(bench.ports.zeroize_i)
    assert await call == Status.ZEROIZED
    assert bench.ports.m_axis_tdata.value == 0
    bench.sink.pause = False
    await bench.works()


@test
async def abort_frees_a_call_that_gets_no_input(dut):
    bench = await Block(dut.ap_ctrl).start(0)
    for manner in (HANG, REFUSE):
        call = cocotb.start_soon(bench.call(manner))
        await bench.cycles(200)
        await bench.pulse(bench.ports.abort_i)
        assert await call == Status.ABORTED
    await bench.works()


@test
async def a_key_store_that_writes_during_a_call_cannot_mix_two_seeds(dut):
    bench = await Block(dut.ap_ctrl).start(0)
    old, new, outcomes = packet(32), packet(32), set()
    for delay in range(-12, 70):
        await bench.store_key(old, 1)
        bench.send(b"rest")

        async def later(cycles, action):
            await bench.cycles(max(cycles, 0) + 1)
            return await action

        store = cocotb.start_soon(later(delay, bench.store_key(new, 1)))
        result = await later(-delay, bench.call(op=Op.SIGN_FROM_SEED, stored_key=1))
        await store
        outcomes.add((result, *bench.received()))
    assert outcomes == {(Status.OK, old + b"rest"), (Status.OK, new + b"rest"), (Status.NO_KEY,)}
