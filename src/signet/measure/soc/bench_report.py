"""The SoC's times, beside its limits and the published figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tabulate import tabulate

from signet.flow.soc import design
from signet.measure.bench import published
from signet.spec.presets import Preset

# Milliseconds for ML-DSA-87 at 100 MHz: over the UART at 3,000,000 baud, and for a call.
_EXCHANGE_LIMITS = {"keygen_kept": 12.0}
_CALL_LIMITS = {"sign": 0.9, "verify": 0.37}
# A call's cycles over the engine's, and the cycles for each byte of a long message.
_RATIO_LIMIT, _BYTE_LIMIT = 1.25, 0.35
# Milliseconds that include the UART, by their account.
_DANG_AND_LUC = {"keygen": 2654.0, "sign": 2.695, "verify": 1.105}

_CORTEX_M4 = next(each for each in published.DESIGNS if each.name.startswith("Cortex-M4"))
_SOFTWARE = {
    "keygen": _CORTEX_M4.keygen[2],
    "sign": _CORTEX_M4.sign[2],
    "verify": _CORTEX_M4.verify[2],
    "codesign": _CORTEX_M4.verify[2],
}

_ENGINE_NOTE = "Engine is its count in Verilator for the same input, on streams that never stall."
_LABELS = {
    "keygen_kept": "Key generation, key kept",
    "sign_kept": "Signing, kept key",
    "keygen": "Key generation",
    "sign": "Signing",
    "verify": "Verification",
    "codesign": "Verification, co-design",
}


class Exchange(NamedTuple):
    """An operation's cycles as the host sees them, from its first byte to the last in reply."""

    name: str
    total: int
    uart: int  # its bytes times the time of one
    service: int  # by the firmware's count
    engine: int  # for the same input, on streams that never stall

    @property
    def firmware(self) -> int:
        return self.service - self.engine


class Call(NamedTuple):
    """A C function's mean cycles, from its call to its return."""

    name: str
    runs: int
    total: float
    engine: float | None

    @property
    def firmware(self) -> float | None:
        return None if self.engine is None else self.total - self.engine

    @property
    def ratio(self) -> float | None:
        return None if self.engine is None else self.total / self.engine


def milliseconds(cycles: float) -> float:
    return 1000 * cycles / design.CLOCK_HZ


@dataclass(frozen=True)
class Report:
    build: Preset
    baud: int
    exchanges: Sequence[Exchange]
    calls: Sequence[Call] = ()  # none on a port
    source: str | None = None
    cycles_per_byte: float | None = None  # of a long message

    @property
    def ok(self) -> bool:
        return not self._over_limit()

    def json(self) -> dict[str, Any]:
        def entry(row: Exchange | Call) -> dict[str, Any]:
            derived = {"firmware": row.firmware, "ms": milliseconds(row.total)}
            others = {"limit_ms": self._limit(row), "dang_luc_ms": _dang_and_luc(row)}
            return {**row._asdict(), **derived, **others}

        return {
            "preset": self.build.name,
            "ok": self.ok,
            "algorithm": "ML-DSA-87",
            "clock_hz": design.CLOCK_HZ,
            "baud": self.baud,
            "messages": self.source,
            "exchanges": [entry(row) for row in self.exchanges],
            "calls": [
                entry(row) | {"ratio": row.ratio, "cortex_m4": _SOFTWARE[row.name]}
                for row in self.calls
            ],
            "cycles_per_byte": self.cycles_per_byte,
        }

    def text(self) -> str:
        exchanges = [
            (_LABELS[row.name], row.uart, row.firmware, row.engine, *self._times(row))
            for row in self.exchanges
        ]
        times = ("Total", "ms", "Limit", "Dang, Luc")
        lines = [
            f"ML-DSA-87 on {self.build.name}, in cycles and in milliseconds at 100 MHz",
            "",
            f"Over the UART at {self.baud:,} baud, once each; signing takes 4 attempts",
            "",
            _table(exchanges, ("", "UART", "Firmware", "Engine", *times)),
            "",
            *self._comparison(),
            "",
        ]
        if not self.calls:
            return "\n".join([*lines, _ENGINE_NOTE, "Total is by the host's clock."])
        calls = [
            (_LABELS[row.name], row.runs, row.firmware, row.engine, *self._times(row))
            for row in self.calls
        ]
        calls = [
            (*cells, _SOFTWARE[row.name]) for cells, row in zip(calls, self.calls, strict=True)
        ]
        over = ", ".join(self._over_limit())
        within = "The SoC is within its limits." if self._limited else "This build has no limits."
        return "\n".join(
            [
                *lines,
                f"From the driver's call to its return: means over {self.source}",
                "",
                _table(calls, ("", "Runs", "Firmware", "Engine", *times, _CORTEX_M4.name)),
                "",
                *self._overheads(),
                "A call leaves out the UART, so this table is not like for like with Dang and Luc.",
                _ENGINE_NOTE,
                f"OVER THE LIMIT: {over}." if over else within,
            ]
        )

    @property
    def _limited(self) -> bool:
        return self.build == design.engine() and bool(self.calls)

    def _limit(self, row: Exchange | Call) -> float | None:
        if isinstance(row, Call):
            return _CALL_LIMITS.get(row.name) if self._limited else None
        fastest = self._limited and self.baud == design.DEFAULT_BAUD
        return _EXCHANGE_LIMITS.get(row.name) if fastest else None

    def _times(self, row: Exchange | Call) -> tuple[object, ...]:
        figures = (each and f"{each:,g}" for each in (self._limit(row), _dang_and_luc(row)))
        return row.total, f"{milliseconds(row.total):.3f}", *figures

    def _overheads(self) -> list[str]:
        def limit(most: float) -> str:
            return f" (limit {most})" if self._limited else ""

        ratios = " / ".join(f"{row.ratio:.2f}" for row in self.calls if row.ratio)
        lines = [f"A call takes {ratios} times the engine's cycles{limit(_RATIO_LIMIT)}."]
        if (each := self.cycles_per_byte) is not None:
            lines += [f"A long message takes {each:.2f} cycles a byte{limit(_BYTE_LIMIT)}."]
        return lines

    def _comparison(self) -> list[str]:
        lines = ["Dang and Luc say that their times include the UART."]
        for row in self.exchanges:
            if (theirs := _dang_and_luc(row)) and (ratio := milliseconds(row.total) / theirs) > 1:
                lines.append(f"{_LABELS[row.name]}: we lose, and take {ratio:.1f} times as long.")
        return lines

    def _over_limit(self) -> list[str]:
        rows: list[Exchange | Call] = [*self.exchanges, *self.calls]
        over = [row for row in rows if milliseconds(row.total) > (self._limit(row) or math.inf)]
        if not self._limited:
            return []
        over += [row for row in self.calls if (row.ratio or 0) > _RATIO_LIMIT and row not in over]
        slow_bytes = (self.cycles_per_byte or 0) > _BYTE_LIMIT
        return [_LABELS[row.name] for row in over] + ["A long message"] * slow_bytes


def _dang_and_luc(row: Exchange | Call) -> float | None:
    return _DANG_AND_LUC.get(row.name.removesuffix("_kept"))


def _table(rows: Sequence[Sequence[object]], headers: Sequence[str]) -> str:
    cells = [[f"{c:,.0f}" if isinstance(c, int | float) else c for c in row] for row in rows]
    align = ("left", *["right"] * (len(headers) - 1))
    return tabulate(cells, headers, disable_numparse=True, colalign=align)
