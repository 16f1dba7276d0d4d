"""signet_engine on its own ports. The key that stays is a loaded private key."""

import random
import secrets
from collections import deque
from collections.abc import Mapping
from typing import ClassVar

from signet.backends.sim.binding import Signal
from signet.backends.transport import Reply
from signet.spec import presets
from signet.spec.ports import BEAT_BYTES, ENTROPY_WORDS, Command, Op, Status
from verification.bench.base import BRIEF_WIPE_CYCLES, WIPE_CYCLES, Bench, Cycles, Job, patience

#: The build with the most ways for something to stay in it.
KEEPING = presets.COMPACT.with_parameters({"KeyCache": 1, "Kernels": 1})


class Engine(Bench):
    top = "signet_engine"
    public = "|".join(
        (
            r"status_o|u_command\.(status_q|ok_q)",
            # The seed of a later command's masks, and the end of the last one.
            r".*\.u_entropy\..*",
            # qTESLA's twiddles, and the address that its core is erasing.
            r".*\.u_core\.(u_twiddles\..*|.*\.w_(high|low)_q)",
            r".*\.u_core\.(erased_q|g_bank.*\.(read_i|waddr_i))",
        )
    )
    restarts = (Signal.ZEROIZE, Signal.RESET)
    hushed: ClassVar[Mapping[str, int]] = {"cmd_valid_i": 0, "in_valid_i": 0, "abort_i": 0}
    out_port = "out_data_o"

    def provide_key(self, job: Job) -> None:
        if job.key:
            reply = self.execute(Job(Command(Op.LOAD_PRIVATE_KEY, job.command.alg), job.key))
            assert reply.status == Status.OK
            self.interrupt(Signal.NONE)

    def abort(self) -> None:
        """For two cycles, since a command that is only just accepted ignores it."""
        self.drive(abort_i=1)
        self.clock()
        self.drive(cmd_valid_i=0)
        self.clock()

    def await_wipe(self) -> None:
        """Stop in the very cycle in which the next command could start."""
        for cycles in (BRIEF_WIPE_CYCLES - 1, 1, WIPE_CYCLES - BRIEF_WIPE_CYCLES - 1, 1):
            self.clock(cycles)
            if self["cmd_ready_o"]:
                break

    def offer(self, command: Command) -> None:
        self.drive(cmd_op_i=command.op, cmd_alg_i=command.alg, cmd_mode_i=command.mode)
        self.drive(cmd_context_len_i=command.context_len, cmd_valid_i=1)

    def run(self, job: Job) -> Cycles[Reply]:
        """Both streams stall in a quarter of the cycles, and in the same ones in every run."""
        for _ in range(ENTROPY_WORDS * self._design.parameters.get("Masked", 0)):
            self.drive(entropy_valid_i=1, entropy_i=secrets.randbits(32))
            self.clock()
        self.drive(entropy_valid_i=0)
        self.offer(job.command)
        yield from self.handshake("cmd_ready_o")
        self.drive(cmd_valid_i=0)
        stalls, beats, output = random.Random(0), deque(job.beats()), b""
        offering = False
        for _ in patience():
            if self["done_o"]:
                break
            sends, takes = stalls.getrandbits(2) != 0, stalls.getrandbits(2) != 0
            if beats and sends and not offering:
                beat, offering = beats.popleft(), True
                self.drive(in_data_i=int.from_bytes(beat, "little"), in_bytes_i=len(beat))
                self.drive(in_last_i=not beats)
            self.drive(in_valid_i=offering, out_ready_i=takes)
            offering = offering and not self["in_ready_o"]
            if takes and self["out_valid_o"]:
                output += self["out_data_o"].to_bytes(BEAT_BYTES, "little")[: self["out_bytes_o"]]
            yield from self.cycle()
        self.drive(in_valid_i=0)
        return Reply(Status(self["status_o"]), output, self["cycles_o"], self["attempts_o"])
