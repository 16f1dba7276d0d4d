"""The generated tables of the manual."""

from collections.abc import Iterable, Iterator

from signet.microcode.verilog import camel
from signet.schemes import BY_SCHEME
from signet.spec.algorithms import ALGORITHMS
from signet.spec.packets import Segment
from signet.spec.parameters import PARAMETERS, RULES
from signet.spec.ports import Op, Status
from signet.spec.presets import DEFAULT_PARAMETERS, PRESETS
from tools.generate.rtl import Writer


def _table(headers: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> Iterator[str]:
    yield ""
    for row in dict.fromkeys((headers, ("---",) * len(headers), *rows)):
        yield f"| {' | '.join(map(str, row))} |"
    yield ""


def algorithms(*_: str) -> Iterator[str]:
    def size(alg: object, of: str) -> str:
        return f"{length:,}" if (length := getattr(alg, f"{of}_bytes", 0)) else ""

    parts = "public_key", "private_key", "signature"
    rows = ((alg.code, alg, *(size(alg, of) for of in parts)) for alg in ALGORITHMS)
    return _table(("`cmd_alg_i`", "Algorithm", "Public key", "Private key", "Signature"), rows)


def commands(scheme: str, _: str) -> Iterator[str]:
    def packet(layout: Iterable[Segment]) -> str:
        return ", ".join(dict.fromkeys(part.label for part in layout)) or "none"

    rows = (
        (int(each.op), each.name or Op(each.op).meaning, packet(each.takes), packet(each.gives))
        for each in BY_SCHEME[scheme]
    )
    return _table(("`cmd_op_i`", "Operation", "Input", "Output"), rows)


def statuses(*_: str) -> Iterator[str]:
    rows = ((each.value, camel(each.name), each.meaning) for each in Status)
    return _table(("Code", "Name", "Meaning"), rows)


def parameters(*_: str) -> Iterator[str]:
    rows = (
        (f"`{p.name}`", p.default, ", ".join(map(str, p.values)) or "See the rules", p.meaning)
        for p in PARAMETERS
    )
    yield from _table(("Parameter", "Default", "Values", "Meaning"), rows)
    yield "These rules apply too, and elaboration stops with the one that is broken:\n"
    yield from (f"- {error[0].upper()}{error[1:]}." for _, error in RULES)
    yield ""


def presets(*_: str) -> Iterator[str]:
    rows = []
    for preset in PRESETS:
        changed = (name for name, default in DEFAULT_PARAMETERS.items() if preset[name] != default)
        changes = " ".join(f"{name}={preset[name]}" for name in changed)
        rows.append((f"`{preset.name}`", preset.purpose, f"`{changes}`" if changes else "None"))
    return _table(("Preset", "For", "Parameters other than the defaults"), rows)


REGIONS: dict[str, Writer] = {
    "algorithm table": algorithms,
    "command table": commands,
    "status table": statuses,
    "parameter table": parameters,
    "preset table": presets,
}
