"""The RTL that is checked for leaks, and the numbers in its packages."""

import re

from signet.flow import sources
from signet.spec import presets

PERIPHERAL, KEY_PORT = "signet_peripheral", "signet_shared_key_port"
PERIPHERAL_PARAMETERS = {**presets.MASKED.parameters, "Streams": 1, "KeyPort": 1}


def rtl() -> dict[str, bytes]:
    return sources.read() | sources.read_bus()


def constants(package: str, *names: str) -> list[int]:
    (text,) = (text for name, text in rtl().items() if name.endswith(f"/signet_{package}_pkg.sv"))
    found = dict(re.findall(r"(\w+) = (\d+)[,;]", text.decode()))
    return [int(found[name]) for name in names]
