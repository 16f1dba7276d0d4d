"""Measures where the SoC's time goes, for ML-DSA-87."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from signet.backends.soc.link import DATA_BYTES
from signet.backends.soc.simulator import Board
from signet.device import Device, SocDevice
from signet.flow.soc import boards, design, firmware
from signet.measure.bench import inputs
from signet.measure.bench.inputs import DETERMINISTIC, Signed
from signet.measure.soc import stopwatch
from signet.measure.soc.bench_report import Call, Exchange, Report
from signet.measure.soc.stopwatch import Function, Slot, Stopwatch
from signet.spec.algorithms import ML_DSA, SEED_BYTES
from signet.spec.errors import InputError, SignetError

ALG = ML_DSA[2]
SEED = bytes(SEED_BYTES)
# The whole number nearest to the mean.
ATTEMPTS = 4
# All that one request carries.
LONG_MESSAGE_BYTES = DATA_BYTES


def run(soc: SocDevice, vectors: Path | None = None) -> Report:
    """A board runs its own firmware, so the calls are timed only in a simulation."""
    if not soc.preset.operations:
        raise InputError(f"the SoC's benchmark is of {ALG}, which {soc.preset.name} lacks")
    if soc.kept_key is not None:
        raise InputError("the benchmark would replace the key that the device keeps")
    with ExitStack() as stack:
        bare = stack.enter_context(Device.open(preset=soc.preset))
        maker = stack.enter_context(inputs.Maker(bare))
        if vectors is not None:
            path = vectors / inputs.FILE_NAME if vectors.is_dir() else vectors
            signed, source = inputs.read(path)[ALG], f"the messages of {path.name}"
        over_the_line = list(exchanges(soc, bare, maker.with_attempts(ALG, ATTEMPTS)))
        if not isinstance(soc.line, Board):
            return Report(soc.preset, soc.line.baud, over_the_line)
        if vectors is None:
            signed, source = maker.picked(ALG), "messages picked for the expected mean of attempts"
        # The stopwatch needs the usual RAM, and the rate of its line changes no figure.
        target = replace(boards.DEFAULT, ram_kib=design.RAM_BYTES // 1024)
        image = firmware.image(stopwatch.PROGRAM)
        baud = design.DEFAULT_BAUD if design.is_small(soc.preset) else max(design.BAUD_RATES)
        board = stack.enter_context(Board(soc.preset, image, baud, target=target))
        watch = Stopwatch(board)
        timed = list(calls(watch, bare, signed))
        per_byte = cycles_per_byte(watch) if "verify" in soc.preset.operations else None
        return Report(soc.preset, soc.line.baud, over_the_line, timed, source, per_byte)


def exchanges(soc: SocDevice, bare: Device, signed: Signed) -> Iterator[Exchange]:
    """Run each operation once over the line. `signed` has the key of SEED."""

    def keygen(device: Device) -> bool:
        return device.keygen(ALG, SEED) == (signed.pk, signed.sk)

    def sign(device: Device) -> bool:
        return device.sign(ALG, signed.sk, signed.message, rnd=DETERMINISTIC) == signed.signature

    def verify(device: Device) -> bool:
        return device.verify(ALG, signed.pk, signed.message, signed.signature)

    def keep(_: Device) -> bool:
        return soc.keep_key(ALG, SEED)[0] == signed.pk

    def sign_kept(_: Device) -> bool:
        assert soc.kept_key is not None
        return soc.kept_key.sign(signed.message, rnd=DETERMINISTIC) == signed.signature

    def measure(
        name: str, on_soc: Callable[[Device], bool], on_engine: Callable[[Device], bool]
    ) -> Exchange:
        before = soc.traffic
        _require(on_soc(soc) and on_engine(bare), name)
        after = soc.traffic
        return Exchange(
            name,
            total=round((after.seconds - before.seconds) * design.CLOCK_HZ),
            uart=round((after.line_bytes - before.line_bytes) * design.byte_cycles(soc.line.baud)),
            service=after.service_cycles - before.service_cycles,
            engine=bare.cycles,
        )

    built = soc.preset.operations
    if "keygen" in built:
        try:
            yield measure("keygen_kept", keep, keygen)
            if "sign" in built:
                yield measure("sign_kept", sign_kept, sign)
        finally:
            soc.forget_key()
    for name, operation in (("keygen", keygen), ("sign", sign), ("verify", verify)):
        if name in built:
            yield measure(name, operation, operation)


def calls(watch: Stopwatch, bare: Device, messages: Sequence[Signed]) -> Iterator[Call]:
    """Time the driver on every message, and the co-design example on the last."""
    built = bare.preset.operations
    held: dict[Slot, bytes] = {}
    cycles: dict[str, list[tuple[int, int]]] = {name: [] for name in built}

    def hold(slot: Slot, value: bytes) -> None:
        if held.get(slot) != value:
            watch.put(slot, value)
            held[slot] = value

    if "keygen" in built:
        held[Slot.PUBLIC_KEY], held[Slot.PRIVATE_KEY] = bare.keygen(ALG, SEED)
        cycles["keygen"].append((watch.call(Function.KEYGEN, ALG, SEED).cycles, bare.cycles))
    for signed in inputs.progress(messages, f"{ALG} through the driver"):
        if "sign" in built:
            hold(Slot.PRIVATE_KEY, signed.sk)
            timing = watch.call(Function.SIGN, ALG, signed.message)
            _require(timing.signature_sum == stopwatch.word_sum(signed.signature), "sign")
            held[Slot.SIGNATURE] = bare.sign(ALG, signed.sk, signed.message, rnd=DETERMINISTIC)
            cycles["sign"].append((timing.cycles, bare.cycles))
        if "verify" in built:
            hold(Slot.PUBLIC_KEY, signed.pk)
            hold(Slot.SIGNATURE, signed.signature)
            timing = watch.call(Function.VERIFY, ALG, signed.message)
            _require(
                timing.ok and bare.verify(ALG, signed.pk, signed.message, signed.signature),
                "verify",
            )
            cycles["verify"].append((timing.cycles, bare.cycles))
    for name, runs in cycles.items():
        total, engine = zip(*runs, strict=True)
        yield Call(name, len(runs), fmean(total), fmean(engine))

    if bare.preset["Kernels"]:
        hold(Slot.PUBLIC_KEY, messages[-1].pk)
        hold(Slot.SIGNATURE, messages[-1].signature)
        timing = watch.call(Function.CODESIGN, ALG, messages[-1].message)
        _require(timing.ok, "codesign")
        yield Call("codesign", 1, timing.cycles, None)


def cycles_per_byte(watch: Stopwatch) -> float:
    """What a long message adds to the verification of whatever the stopwatch holds.

    Both messages are long, since the engine hashes the first blocks while it does other work.
    """
    half = LONG_MESSAGE_BYTES // 2
    shorter, longer = (watch.call(Function.VERIFY, ALG, bytes(n * half)).cycles for n in (1, 2))
    return (longer - shorter) / half


def _require(right: bool, name: str) -> None:
    if not right:
        raise SignetError(f"{ALG} {name} gave the wrong answer on the SoC")
