"""The wrappers' RTL, around the stand-in for the engine."""

from pathlib import Path

from signet import sources


def rtl():
    needed = ("signet_pkg", "signet_ram", "signet_table")
    files = {name: text for name, text in sources.read().items() if Path(name).stem in needed}
    engine = Path(__file__).with_name("signet_engine.sv")
    return {**files, engine.name: engine.read_bytes(), **sources.read_bus()}
