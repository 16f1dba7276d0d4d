"""Writes the checkout's FuseSoC core files from the file lists."""

from pathlib import Path

from signet import cores, export, sources

ROOT = Path(__file__).resolve().parents[1]
ORIGIN = "scripts/cores.py"


def generate() -> dict[str, str]:
    rtl = [f"rtl/{name}" for name in (*sources.read(), *sources.read_bus())]
    tops = {top.module: top.parameters for top in reversed(list(export.TOPS.values()))}
    return {cores.FILE: cores.ip(ORIGIN, rtl, tops)}


if __name__ == "__main__":
    for name, text in generate().items():
        (ROOT / name).write_text(text)
