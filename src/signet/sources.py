"""Where the RTL is: inside the installed package, or beside it in a checkout."""

from pathlib import Path

TOP = "signet_engine"

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

RTL = _ROOT / "rtl"
LICENSE = _ROOT / "LICENSE"
FILE_LIST = "signet.f"


def read() -> dict[str, bytes]:
    """Return the engine's files by relative path, in the order in which they compile."""
    names = (RTL / FILE_LIST).read_text().split()
    return {name: (RTL / name).read_bytes() for name in names}
