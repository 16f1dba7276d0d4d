"""signet_axi with its streams and its key port. The key that stays is the stored seed."""

import itertools
import re
import struct
from collections import deque
from collections.abc import Mapping
from typing import ClassVar

from signet.backends.sim.binding import Signal
from signet.backends.transport import Reply
from signet.flow import sources
from signet.spec.ports import BEAT_BYTES, Op, Status
from verification.bench.base import WIPE_CYCLES, Bench, Cycles, Job, finish, patience
from verification.bench.engine import Engine
from verification.bench.model import Design

_HEADER = (sources.DRIVER / "signet_regs.h").read_text()
_MAP = {
    name: int(value, 0)
    for name, value in re.findall(r"SIGNET_(\w+) (0x\w+?|\d+)u?$", _HEADER, re.M)
}
#: An idle read of the windows, or of what can only be written, would abort the command.
_READABLE = [
    name.removeprefix("REG_")
    for name in _MAP
    if re.fullmatch(r"REG_(?!IN_|OUT_|CONTROL|ENTROPY)\w+", name)
]


class Peripheral(Bench):
    top = "signet_axi"
    options: ClassVar[Mapping[str, int]] = {"Streams": 1, "KeyPort": 1}
    _public_inside = "|".join(
        (
            rf"u_block\.u_engine\.({Engine.public})",
            r"u_regs\.field_storage(\.(COMMAND|IRQ_STATUS)\b.*)?|u_regs\.pending_rd_addr",
            r"(u_block\.)?(op_q|alg_q|mode_q|context_len_q|stored_key_q|parity_q|result_q|ok_q)",
            r"u_guard\.(parity_q|ok_o)",
            r"cancelled_q|ended_q|zeroized_q|u_block\.g_key_port\.u_filter\.(gap_q|rows_q)",
            # Wires that follow from those.
            r"window_valid|u_in_window\.valid_o|u_block\.(m_axis_tready|s_axis_tvalid)",
        )
    )
    public = rf"addr_q|write_q|u_peripheral\.({_public_inside})"
    restarts = (Signal.RESET,)
    hushed: ClassVar[Mapping[str, int]] = {
        **dict.fromkeys(("s_axil_awvalid", "s_axil_wvalid", "s_axil_arvalid"), 0),
        **dict.fromkeys(("s_axis_tvalid", "key_valid_i"), 0),
        **dict.fromkeys(("s_axil_bready", "s_axil_rready"), 1),
    }
    out_port = "m_axis_tdata"

    @classmethod
    def rtl(cls) -> dict[str, bytes]:
        return {**sources.read(), **sources.read_bus()}

    def __init__(self, design: Design, state_seed: int, first: Signal = Signal.RESET) -> None:
        super().__init__(design, state_seed, first)
        self._to_send: deque[bytes] = deque()
        self._received = b""

    def provide_key(self, job: Job) -> None:
        self._to_send.clear()
        for index, (word,) in enumerate(struct.iter_unpack("<I", job.key)):
            self.drive(key_index_i=index, key_data_i=word, key_alg_i=job.command.alg, key_valid_i=1)
            finish(self.handshake("key_ready_o"))
        self.drive(key_valid_i=0)

    def abort(self) -> None:
        """By another master, once the access under way has ended."""
        self.drive(**self.hushed, m_axis_tready=1)
        self.clock(3)
        self.drive(s_axil_awaddr=_MAP["REG_CONTROL"], s_axil_wdata=_MAP["CONTROL_ABORT"])
        self.drive(s_axil_awvalid=1, s_axil_wvalid=1, s_axil_wstrb=0xF)
        self.clock(2)
        self.drive(**self.hushed)
        self.clock(2)

    def await_wipe(self) -> None:
        """The wrapper takes a few cycles to start it."""
        self.clock(WIPE_CYCLES + 4)

    def run(self, job: Job) -> Cycles[Reply]:
        """Between two looks at STATUS it reads another register, and so all of them in turn."""
        takes_input = not (job.key and job.command.op == Op.KEYGEN)
        self._to_send, self._received = deque(), b""
        # A zeroize before BUSY rises comes before the command, so these cycles are not the job's.
        finish(self._write("COMMAND", _command_word(job)))
        self.clock()
        self._to_send.extend(job.beats() if job.streamed and takes_input else ())
        unsent, by_window = job.packet, takes_input and not job.streamed
        others = itertools.cycle(_READABLE)
        for _ in patience():
            yield from self._read(next(others))
            status = yield from self._read("STATUS")
            if not _field(status, "STATUS_BUSY"):
                break
            room, level = _field(status, "STATUS_IN_ROOM"), _field(status, "STATUS_OUT_LEVEL")
            while unsent and by_window and room >= 4:
                size = 4 if len(unsent) >= 4 else 1
                word, unsent, room = unsent[:size], unsent[size:], room - size
                name = "IN_WORDS" if size == 4 else "IN_BYTE"
                yield from self._write(name, int.from_bytes(word, "little"))
            if by_window and not unsent:
                by_window = False
                yield from self._write("CONTROL", _MAP["CONTROL_END_INPUT"])
            for size in [4] * (level // 4) + [1] * (level % 4):
                value = yield from self._read("OUT_WORDS" if size == 4 else "OUT_BYTE")
                self._received += value.to_bytes(size, "little")
        assert not _field(status, "STATUS_ERROR"), "an access was refused"
        attempts = yield from self._read("ATTEMPTS")
        return Reply(Status(_field(status, "STATUS_RESULT")), self._received, attempts=attempts)

    def cycle(self) -> Cycles[None]:
        """The streams move beside the bus, and the sink takes a beat in every other cycle."""
        beat = self._to_send[0] if self._to_send else b""
        self.drive(s_axis_tdata=int.from_bytes(beat, "little"), s_axis_tkeep=2 ** len(beat) - 1)
        self.drive(s_axis_tvalid=bool(self._to_send), s_axis_tlast=len(self._to_send) == 1)
        self.drive(m_axis_tready=not self["m_axis_tready"])
        if self._to_send and self["s_axis_tready"]:
            self._to_send.popleft()
        if self["m_axis_tvalid"] and self["m_axis_tready"]:
            data = self["m_axis_tdata"].to_bytes(BEAT_BYTES, "little")
            self._received += data[: self["m_axis_tkeep"].bit_count()]
        yield from super().cycle()

    def _write(self, register: str, value: int) -> Cycles[None]:
        self.drive(s_axil_awaddr=_MAP[f"REG_{register}"], s_axil_wdata=value, s_axil_wstrb=0xF)
        self.drive(s_axil_awvalid=1, s_axil_wvalid=1, s_axil_bready=1)
        yield from self.handshake("s_axil_awready")
        self.drive(s_axil_awvalid=0, s_axil_wvalid=0)

    def _read(self, register: str) -> Cycles[int]:
        self.drive(s_axil_araddr=_MAP[f"REG_{register}"], s_axil_arvalid=1, s_axil_rready=1)
        yield from self.handshake("s_axil_arready")
        self.drive(s_axil_arvalid=0)
        return self["s_axil_rdata"]


def _field(word: int, name: str) -> int:
    mask = _MAP[name]
    return (word & mask) // (mask & -mask)


def _command_word(job: Job) -> int:
    command = job.command
    fields = {"OP": command.op, "ALG": command.alg, "MODE": command.mode}
    fields |= {"CONTEXT_LEN": command.context_len, "STORED_KEY": bool(job.key)}
    fields |= {"STREAM_IN": job.streamed, "STREAM_OUT": job.streamed}
    masks = {name: _MAP[f"COMMAND_{name}"] for name in fields}
    return sum(value * (masks[name] & -masks[name]) for name, value in fields.items())
