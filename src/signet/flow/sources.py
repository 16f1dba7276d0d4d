"""Where the RTL is: inside the installed package, or beside it in a checkout."""

from pathlib import Path

TOP = "signet_engine"
BARE_ROUND = "signet_bare_round"

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

RTL = ROOT / "rtl"
DRIVER = ROOT / "driver"
LICENSE = ROOT / "LICENSE"
FILE_LIST = "signet.f"
BUS_FILE_LIST = "signet_bus.f"
NTT_FILE_LIST = "signet_flex_ntt.f"


def read() -> dict[str, bytes]:
    """Return the engine's files by relative path, in the order in which they compile."""
    return _listed(FILE_LIST)


def read_bus() -> dict[str, bytes]:
    """Return the wrappers' files, which compile after the engine's."""
    return _listed(BUS_FILE_LIST)


def read_soc() -> dict[str, bytes]:
    """Return the SoC's own files, which compile after the wrappers'."""
    return _listed("soc.f")


def read_ntt() -> dict[str, bytes]:
    """Return the flexible NTT core's files, which need none of the others."""
    return _listed(NTT_FILE_LIST)


def read_bare_round() -> dict[str, bytes]:
    """Return the files of one Keccak round between registers."""
    modules = "signet_keccak_pkg", "signet_keccak_chi", "signet_keccak_round", BARE_ROUND
    names = "common/signet_pkg.sv", *(f"keccak/{module}.sv" for module in modules)
    return {name: (RTL / name).read_bytes() for name in names}


def _listed(file_list: str) -> dict[str, bytes]:
    names = (RTL / file_list).read_text().split()
    return {name: (RTL / name).read_bytes() for name in names}
