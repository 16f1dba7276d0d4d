"""Each unit's activity over one operation, sampled in every cycle and drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby
from math import ceil
from pathlib import Path
from statistics import fmean

from signet import files
from signet.backends.sim.simulator import Simulator
from signet.device import Device
from signet.measure.bench.inputs import DETERMINISTIC, Maker, sampled
from signet.spec.algorithms import FALCON, ML_DSA_FAMILY, SEED_BYTES, Algorithm
from signet.spec.errors import InputError, SignetError
from signet.spec.ports import UNITS
from signet.spec.presets import Preset

TITLES = {
    "keygen": "key generation",
    "sign": "signing",
    "verify": "verification",
    "sign-loaded": "signing with a loaded key",
    "verify-loaded": "verification with a loaded key",
}

# Enough to show the loop's steady state between its first pass and its last.
_ATTEMPTS = 3
_ROWS = ("input", *UNITS, "output")
# About one to a pixel. More would only alias, and swell the file.
_COLUMNS = 1000
_ROW_HEIGHT = 0.8
# Each format, with what to leave out so that the same activity gives the same file.
_FORMATS: dict[str, dict[str, None]] = {
    "svg": {"Date": None},
    "png": {},
    "pdf": {"CreationDate": None},
}


@dataclass(frozen=True)
class Timeline:
    title: str
    profile: Mapping[str, Sequence[bool]]  # as Simulator.profile gives it

    @property
    def cycles(self) -> int:
        return len(self.profile["input"])

    def draw(self, image_format: str) -> bytes:
        import matplotlib  # Slow to import.
        from matplotlib.figure import Figure

        figure = Figure(figsize=(11, 4.2), dpi=130, layout="constrained")
        axes = figure.subplots()
        for row, name in enumerate(reversed(_ROWS)):
            shares, edges = duty(self.profile[name], _COLUMNS)
            colour = f"C{UNITS.index(name)}" if name in UNITS else "0.3"
            axes.axhspan(row, row + _ROW_HEIGHT, color="0.95", linewidth=0, zorder=0)
            heights = [row + _ROW_HEIGHT * share for share in shares]
            axes.stairs(heights, edges, baseline=row, fill=True, color=colour, linewidth=0)
        steps = [cycle for cycle, stepped in enumerate(self.profile["attempt"]) if stepped]
        for number, cycle in enumerate(steps, 1):
            axes.axvline(cycle, color="black", linewidth=0.7, linestyle="--")
            axes.text(cycle, len(_ROWS) - 0.1, f"attempt {number} ends ", ha="right", fontsize=8)

        middles = [row + _ROW_HEIGHT / 2 for row in reversed(range(len(_ROWS)))]
        axes.set_yticks(middles, _ROWS)
        totals = axes.secondary_yaxis("right")
        totals.set_ticks(middles, [f"{fmean(self.profile[name]):.0%}" for name in _ROWS])
        for each in (axes, totals):
            each.tick_params(axis="y", length=0)
            each.spines[["left", "top", "right"]].set_visible(False)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set(xlim=(0, self.cycles), ylim=(-0.1, len(_ROWS) + 0.25), title=self.title)
        axes.set_xlabel("Cycle, in Verilator. A bar's height is the share of cycles at work.")

        image = BytesIO()
        with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "signet"}):
            figure.savefig(image, format=image_format, metadata=_FORMATS[image_format])
        return image.getvalue()


def format_of(name: str) -> str:
    image_format = Path(name).suffix.removeprefix(".").lower()
    if image_format not in _FORMATS:
        raise InputError(f"{files.quote(name)} must end in .svg, .png or .pdf")
    return image_format


def operations(preset: Preset, alg: Algorithm) -> list[str]:
    plain = preset.operations_of(alg)
    loaded = [f"{name}-loaded" for name in plain if name != "keygen"]
    return [*plain, *(loaded if preset.loads_keys and alg in ML_DSA_FAMILY else [])]


def record(preset: Preset, alg: Algorithm, operation: str | None = None) -> Timeline:
    """Simulate one operation: by default signing, or what a build that cannot sign does."""
    if alg not in preset.algorithms:
        raise InputError(f"{preset.name} has no {alg}")
    built = operations(preset, alg)
    operation = operation or ("sign" if "sign" in built else preset.operations_of(alg)[-1])
    if operation not in built:
        choices = ", ".join(built)
        raise InputError(f"{preset.name} has no {operation} for {alg}: choose from {choices}")
    simulator = Simulator(preset)
    with Device(simulator, preset) as device:
        simulator.start_profiling()
        _perform(device, alg, operation)
        title = f"{preset.name}: {alg} {TITLES[operation]}, {device.cycles:,} cycles"
        return Timeline(title, simulator.profile())


def duty(samples: Sequence[bool], columns: int) -> tuple[list[float], list[int]]:
    """Return the share of set samples in each column, and the columns' edges. Equal ones merge."""
    width = ceil(len(samples) / columns)
    each = (fmean(samples[start : start + width]) for start in range(0, len(samples), width))
    shares, edges = [], [0]
    for share, run in groupby(each):
        shares.append(share)
        edges.append(min(edges[-1] + width * len(list(run)), len(samples)))
    return shares, edges


def _perform(device: Device, alg: Algorithm, operation: str) -> None:
    if operation == "keygen":
        device.keygen(alg, bytes(SEED_BYTES))
        return
    with Maker(device) as maker:
        attempts = min(_ATTEMPTS, device.preset["MaxAttempts"])
        signed = sampled(alg)[0] if alg in FALCON else maker.with_attempts(alg, attempts)
    pk, sk, message, signature, *_ = signed
    if operation == "sign":
        correct = device.sign(alg, sk, message, rnd=DETERMINISTIC) == signature
    elif operation == "sign-loaded":
        correct = device.load_private_key(alg, sk).sign(message, rnd=DETERMINISTIC) == signature
    elif operation == "verify":
        correct = device.verify(alg, pk, message, signature)
    else:
        correct = device.load_public_key(alg, pk).verify(message, signature)
    if not correct:
        raise SignetError(f"{alg} {TITLES[operation]} gave the wrong answer")
