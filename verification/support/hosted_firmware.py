"""The server firmware compiled for this host, with sanitizers, on the driver's model."""

import select
import struct
import subprocess
import tempfile
from pathlib import Path

from signet.flow import sources
from signet.flow.soc import firmware
from signet.flow.toolchain import VERILATOR
from signet.spec.errors import SimulationError
from verification.support import peripheral

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
FILES = [
    *(file for file in firmware.PROGRAMS["server"] if file.name not in ("uart.c", "dma.c")),
    firmware.FOLDER / "memory.c",
    Path(__file__).with_name("hosted.c"),
]

_HANG_SECONDS = 300


def build(folder, files=FILES):
    arguments = ["-std=c11", "-g", "-DSIGNET_CUSTOM_IO", *firmware.WARNINGS, *SANITIZERS]
    # The sanitizers' own start-up must not run the firmware's versions.
    arguments += [f"-D{name}=firmware_{name}" for name in ("memcpy", "memset", "memcmp")]
    arguments += [f"-I{each}" for each in (firmware.FOLDER, sources.DRIVER, sources.DRIVER / "sim")]
    program = folder / "server"
    VERILATOR.run(
        "cc", [*arguments, *files, *peripheral.FAULTY_BUS, peripheral.model(), "-o", program]
    )
    return program


class Firmware:
    """A `Line` to the running program. `heard` is all that it has sent."""

    name, baud = "the hosted firmware", 1

    def __init__(self, program):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        self._process = subprocess.Popen(program, **pipes)
        self._unread = self.heard = b""
        self._await_answer()

    def write(self, data, flip=(0, 0, 0)):
        self._process.stdin.write(struct.pack("4I", len(data), *flip) + data)
        self._process.stdin.flush()
        self._await_answer()

    def flip(self, nth, register, bits):
        self.write(b"", (nth, peripheral.REGS[f"REG_{register}"], bits))

    def read(self):
        data, self._unread = self._unread, b""
        return data

    def now(self):
        return 0

    def close(self):
        with self._errors, self._process:
            self._process.kill()

    def _await_answer(self):
        output = self._process.stdout
        if not select.select([output], [], [], _HANG_SECONDS)[0]:
            raise SimulationError("the firmware hangs")
        if not (length := output.read(4)):
            self._errors.seek(0)
            raise SimulationError(f"the firmware crashed: {self._errors.read(2000).decode()}")
        answer = output.read(*struct.unpack("I", length))
        self._unread += answer
        self.heard += answer
