"""What was measured of a build, and the files that keep it: the shipped, the cached, a user's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import median
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from signet import files
from signet.flow import cache
from signet.flow.toolchain import VERILATOR, YOSYS
from signet.measure.explore.numbers import MAX_MHZ, MIN_MHZ
from signet.measure.explore.space import Build
from signet.spec.errors import InputError

VERSION = 1
SHIPPED = Path(__file__).with_name("standard.json")
_MAX_FILE_BYTES = 16 << 20

Operation = Literal[
    "keygen", "sign", "verify", "sign-loaded", "verify-loaded", "forward", "inverse", "pointwise"
]
_Positive = Annotated[float, Meta(gt=0)]
_MhzBySeed = Annotated[
    dict[int, Annotated[float, Meta(ge=MIN_MHZ, le=MAX_MHZ)]], Meta(min_length=1)
]


class Area(Struct):
    lut: Annotated[int, Meta(gt=0)]
    ff: int
    dsp: int
    bram: float
    delay_ns: _Positive


class Timing(Struct):
    cycles: _Positive  # the mean
    wipe_cycles: Annotated[int, Meta(ge=0)] = 0


class Routed(Struct):
    """A build's clock on the ECP5, and that of its bare Keccak round by the same tools."""

    tools: str
    mhz: _MhzBySeed
    bare_round_mhz: _MhzBySeed

    @property
    def median(self) -> float:
        return median(self.mhz.values())

    @property
    def bare_round_median(self) -> float:
        return median(self.bare_round_mhz.values())


class Result(Struct, omit_defaults=True):
    build: Build
    rtl_hash: str
    failure: str | None = None
    tools: str = ""
    known_answers: int = 0
    public_vectors: bool = False  # they were among the answers, and gave the messages to sign
    area: Area | None = None
    timings: dict[str, dict[Operation, Timing]] = {}  # by algorithm
    design_key: str = ""  # Older files lack it.
    routed: Routed | None = None

    @property
    def stale(self) -> bool:
        """The text of the RTL is compared first, since that needs no tool."""
        if self.rtl_hash == self.build.rtl_hash():
            return False
        return not self.design_key or self.design_key != self.build.design_key()


class _Header(Struct):
    format: Literal["signet-explore"]
    version: int


class _Document(Struct):
    builds: list[Result]


def encode(results: Iterable[Result], derived: Mapping[str, object] = {}) -> bytes:
    """`derived` is for other programs: reading takes the builds alone."""
    document = {"format": "signet-explore", "version": VERSION, "builds": list(results), **derived}
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def read(name: str) -> list[Result]:
    data, label = files.read_limited(name, _MAX_FILE_BYTES), files.input_label(name)
    if len(data) > _MAX_FILE_BYTES:
        raise InputError(f"{label} is over {_MAX_FILE_BYTES:,} bytes, the limit for results")
    try:
        text = data.decode("utf-8-sig")
        if (version := msgspec.json.decode(text, type=_Header).version) != VERSION:
            raise InputError(f"it has version {version}, and this Signet reads {VERSION}")
        return msgspec.json.decode(text, type=_Document).builds
    except (ValueError, RecursionError) as error:
        raise InputError(f"{label} is not a file of results: {error}") from None


def cached(build: Build, *, public_vectors: bool) -> Result | None:
    """A result for today's RTL and tools. One with the public vectors serves either way."""
    for kind in (True, public_vectors):
        if folder := cache.filled(_entry(build, public_vectors=kind)):
            return read(str(folder / "result.json"))[0]
    return None


def keep(result: Result) -> None:
    """A failure is not kept: its cause may be gone the next time."""
    if result.failure is None:
        name = _entry(result.build, public_vectors=result.public_vectors)
        cache.entry(
            name, lambda folder: cache.write_files(folder, {"result.json": encode([result])})
        )


def _entry(build: Build, *, public_vectors: bool) -> str:
    made_from = build.key, build.design_key(), VERILATOR.identity(), YOSYS.identity()
    return f"explore/{cache.fingerprint(VERSION, made_from, public_vectors)}"
