"""What the cocotb tests share: clock, reset, and stream models with stalls."""

import random

import cocotb
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, HierarchyArrayObject, HierarchyObject
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

# What the stand-in for the engine does, by the command's mode.
ECHO, REFUSE, HANG, SWALLOW = range(4)

# In cycles of 10 ns. A hang fails its test.
test = cocotb.test(timeout_time=1, timeout_unit="ms")


def stalls(share):
    """Single cycles, and now and then a long pause."""
    while True:
        yield from [random.random() < share] * random.choice([1, 1, 1, 1, 1, 1, 2, 6])


def packet(length):
    """No byte is zero, so that one that was lost or left behind shows."""
    return bytes(random.randrange(1, 256) for _ in range(length))


class Bench:
    def __init__(self, ports, clock, reset_n):
        self.ports, self.clock, self.reset_n = ports, clock, reset_n
        for name in ("key_valid_i", "key_lock_i", "zeroize_i"):
            ports[name].value = 0
        self.timing = (clock, reset_n, False)
        self.source = AxiStreamSource(AxiStreamBus.from_prefix(ports, "s_axis"), *self.timing)
        self.sink = AxiStreamSink(AxiStreamBus.from_prefix(ports, "m_axis"), *self.timing)
        self.channels = [self.source, self.sink]

    async def start(self, stall):
        self.reset_n.value = 0
        Clock(self.clock, 10, "ns").start()
        await self.cycles(2)
        self.reset_n.value = 1
        for channel in self.channels if stall else ():
            channel.set_pause_generator(stalls(stall))
        await self.cycles(1)
        return self

    async def cycles(self, count):
        await ClockCycles(self.clock, count)

    async def pulse(self, signal, value=1):
        signal.value = value
        await self.cycles(1)
        signal.value = 1 - value

    def stop_sink(self):
        self.sink.clear_pause_generator()
        self.sink.pause = True

    def send(self, data, keep=None):
        """An empty packet is one beat that keeps no byte."""
        if not data:
            data, keep = b"\xff", [0]
        self.source.send_nowait(AxiStreamFrame(data, tkeep=keep))

    def received(self):
        return [bytes(self.sink.recv_nowait().tdata) for _ in range(self.sink.count())]

    async def store_key(self, seed, alg, order=range(8)):
        ports = self.ports
        for index in order:
            ports.key_index_i.value, ports.key_alg_i.value = index, alg
            ports.key_data_i.value = int.from_bytes(seed[4 * index : 4 * index + 4], "little")
            ports.key_valid_i.value = 1
            await self.cycles(1)
            while not ports.key_ready_o.value:
                await self.cycles(1)
        ports.key_valid_i.value = ports.key_data_i.value = 0
        await self.cycles(1)

    def state(self):
        """Every signal and memory word of the wrapper, by name."""
        return dict(_leaves(self.ports.u))


def _leaves(handle):
    if isinstance(handle, HierarchyObject | HierarchyArrayObject | ArrayObject):
        for child in handle:
            yield from _leaves(child)
    else:
        yield handle._path, str(handle.value)
