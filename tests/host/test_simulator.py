"""The harness catches an engine that misbehaves, and its builds are cached safely."""

import random
import resource
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from enum import IntEnum

import pytest

from signet import Device, InputError
from signet.backends.sim.simulator import Burst, Simulator, bursts
from signet.backends.transport import Packet
from signet.flow import builder, cache, sources, toolchain
from signet.flow.builder import Variant
from signet.spec import presets
from signet.spec.errors import SimulationError, ToolError
from signet.spec.ports import Command, Status
from verification.support import reference

# As in echo/signet_engine.sv.
Fault = IntEnum(
    "Fault",
    "BEHAVE HANG IGNORE_READY CHANGE_DATA LEAK_OUTPUT DIRTY_BYTES END_EARLY FAIL_ASSERTION",
    start=0,
)

BEHAVE = Command(Fault.BEHAVE, 0)
PACKET = Packet(bytes(80), [b"the last"])


@pytest.fixture
def echo(echo_rtl):
    return Simulator(presets.DEFAULT, Variant(strict=True), state_seed=1, watchdog=5000)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Fault.HANG, "the engine hangs"),
        (Fault.IGNORE_READY, "without out_last_o"),
        (Fault.CHANGE_DATA, "beat changed before it was taken"),
        (Fault.LEAK_OUTPUT, "a failed command gave output"),
        (Fault.DIRTY_BYTES, "do not count are not zero"),
        (Fault.END_EARLY, "ended before its input did"),
        (Fault.FAIL_ASSERTION, r"signet_engine.sv:\d+: an assertion failed"),
    ],
)
def test_fault_is_reported_and_survived(echo, fault, cause):
    echo.set_noise(output_stalls=0.5)
    with pytest.raises(SimulationError, match=cause):
        echo.execute(Command(fault, 0), PACKET)
    assert echo.execute(BEHAVE, PACKET).output == b"the last"


def test_packet_that_never_ends_trips_the_watchdog(echo):
    with pytest.raises(SimulationError, match="hangs"):
        echo.execute_bursts(BEHAVE, [Burst(bytes(8))])


def test_counters_without_stalls(echo):
    reply = echo.execute(BEHAVE, PACKET)
    assert (reply.status, reply.cycles, reply.edges) == (Status.OK, 12, 12)
    assert (reply.busy["move"], reply.busy["hash"], reply.busy["store"]) == (11, 1, 0)


@pytest.mark.parametrize(("stream", "unit"), [("input_stalls", "move"), ("output_stalls", "hash")])
def test_last_beat_always_stalls_and_the_seed_decides_how_long(echo, stream, unit):
    def cycles(seed):
        echo.set_noise(seed, **{stream: 1e-9})
        return echo.execute(BEHAVE, PACKET).busy[unit]

    unstalled = echo.execute(BEHAVE, PACKET).busy[unit]
    assert cycles(1) == cycles(1) != cycles(2)
    assert all(cycles(seed) > unstalled for seed in range(20))


def test_garbage_fills_only_the_bytes_that_do_not_count(echo):
    packet = Packet(b"", [b"abc"])
    assert echo.execute(BEHAVE, packet).output == b"abc" + bytes(5)
    echo.set_noise(garbage=True)
    output = echo.execute(BEHAVE, packet).output
    assert output[:3] == b"abc"
    assert output[3:] != bytes(5)


@pytest.mark.parametrize(
    ("tail", "last_bytes"),
    [([], 0), ([b""], 0), ([b"abc", b"", b"defgh"], 8), ([b"abcdefgh", b"i"], 1), ([bytes(23)], 7)],
)
def test_packet_is_cut_into_whole_beats(tail, last_bytes):
    *body, last = bursts(Packet(b"one beat", tail))
    assert all(len(burst.data) % 8 == 0 and burst.last_bytes is None for burst in body)
    assert (len(last.data), last.last_bytes) == (8, last_bytes)
    sent = b"".join(burst.data for burst in body) + last.data[:last_bytes]
    assert sent == b"one beat" + b"".join(tail)


def test_waveform_of_the_engine(tmp_path):
    path = tmp_path / "key generation.fst"
    with Device.open(trace=path) as device:
        assert device.keygen("ML-DSA-44", reference.SEED) == reference.keys(reference.ML_DSA_44)
    header_block = b"\0" + (329).to_bytes(8)
    content = path.read_bytes()
    assert content.startswith(header_block)
    end_time_ns = int.from_bytes(content[17:25])
    assert end_time_ns > 10 * device.cycles
    assert path.stat().st_mode & 0o077 == 0


def test_waveform_that_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        Device.open(trace=tmp_path / "missing" / "wave.fst")


@pytest.fixture
def empty_cache(echo_rtl, monkeypatch, tmp_path):
    """A cache and RTL of the test's own, with the tools that are already installed."""
    monkeypatch.setenv(toolchain.SETTING, toolchain.VERILATOR.environment()["PATH"])
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "the cache's folder"))
    monkeypatch.setattr(sources, "RTL", shutil.copytree(sources.RTL, tmp_path / "the rtl"))


def test_build_is_made_once_for_each_rtl_and_preset(empty_cache, capsys):
    preset = replace(presets.DEFAULT, parameters={"MaxAttempts": 7})
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(builder.library, [preset] * 2, [Variant()] * 2)
    assert first == second
    assert Simulator(preset).execute(BEHAVE, PACKET).attempts == 7
    assert capsys.readouterr().err.count("compiling") == 1

    with pytest.raises(ToolError, match="Missing"):
        Simulator(replace(preset, parameters={"Missing": 1}))
    with (sources.RTL / "signet_engine.sv").open("a") as source:
        source.write("not SystemVerilog")
    with pytest.raises(ToolError, match=r"signet_engine\.sv:\d+"):
        Simulator(preset)


@pytest.mark.parametrize(
    ("parameters", "refusal"),
    [
        ({"NttStages": 3}, "NttStages must be 1, 2, 4 or 8"),
        ({"Lanes": 0}, "Lanes must be 2, 4 or 8"),  # breaks the units as well
        ({"MaxAttempts": 9361}, "MaxAttempts must be from 1 to 9360"),  # refused below the top
    ],
)
def test_error_at_elaboration_stops_the_build(parameters, refusal):
    with pytest.raises(InputError, match=rf"\A[^%\n]*{refusal}\Z"):
        Simulator(presets.DEFAULT.with_parameters(parameters))


def test_error_at_elaboration_stops_even_a_preset(empty_cache):
    source = sources.RTL / "signet_engine.sv"
    source.write_text(source.read_text().replace("endmodule", '$error("too wide");\nendmodule'))
    with pytest.raises(InputError, match=r"^too wide$"):
        Simulator(presets.DEFAULT)


def test_profile_has_every_cycle_of_the_last_command(echo):
    echo.execute(BEHAVE, PACKET)
    assert echo.profile()["move"] == []
    echo.start_profiling()
    echo.execute(BEHAVE, Packet(bytes(800), []))
    echo.execute(BEHAVE, PACKET)
    profile = echo.profile()
    assert profile["move"] == profile["input"] == [True] * 11 + [False]
    assert profile["hash"] == profile["output"] == [False] * 11 + [True]
    assert profile["store"] == [False] * 12


@pytest.mark.parametrize("name", ["wave.vcd", "wave.fst"])
def test_waveform_that_outgrows_its_disk(echo_rtl, tmp_path, name):
    simulator = Simulator(presets.DEFAULT, trace=tmp_path / name)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        packet = Packet(random.Random(1).randbytes(80_000), [b"the last"])
        assert simulator.execute(BEHAVE, packet).output == b"the last"
        with pytest.raises(InputError, match="cannot write the waveform: File too large"):
            simulator.close()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    simulator.close()
