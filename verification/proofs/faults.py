"""Faults that are planted in a copy of the RTL, to show that a check can fail."""

from collections.abc import Mapping
from typing import NamedTuple

from signet.spec.errors import ToolError


class Fault(NamedTuple):
    module: str  # without `signet_`
    right: str
    wrong: str

    def __str__(self) -> str:
        return f"`{self.wrong}` for `{self.right}` in signet_{self.module}"

    def planted(self, rtl: Mapping[str, bytes]) -> dict[str, bytes]:
        (file,) = (name for name in rtl if name.endswith(f"/signet_{self.module}.sv"))
        right, wrong = self.right.encode(), self.wrong.encode()
        if rtl[file].count(right) != 1:
            raise ToolError(f"{file} must hold `{self.right}` once, to plant a fault there")
        return {**rtl, file: rtl[file].replace(right, wrong)}
