"""The wrappers' RTL, around the stand-in for the engine."""

import re
from pathlib import Path

from signet.flow import sources


def rtl():
    needed = r"common/.*|.*(_isa_pkg|_program_pkg|_mldsa_pkg|_descriptors)\.sv"
    files = {name: text for name, text in sources.read().items() if re.fullmatch(needed, name)}
    engine = Path(__file__).with_name("signet_engine.sv")
    return {**files, engine.name: engine.read_bytes(), **sources.read_bus()}
