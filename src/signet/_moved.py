"""Keeps the import paths of earlier releases. An old name gives the very module of the new one."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_GROUPED = {
    ("", "spec."): "algorithms arguments errors ports presets",
    ("", "flow."): "cache cores elaboration export sources synth toolchain",
    ("", "backends."): "transport",
    ("", "device."): "capabilities loaded prehash protocol",
    ("", "pki."): "certificates chain containers identifiers keys names",
    ("", "measure."): "bench energy explore results samples",
    ("", "measure.known_answers."): "cases kat vectors",
    ("sim.", "backends.sim."): "binding simulator",
    ("soc.", "flow.soc."): "board_files design firmware synth",
    ("soc.", "backends.soc."): "frames link port simulator terminal transport",
    ("soc.", "measure.soc."): "bench bench_report stopwatch",
    ("ntt.", "spec.ntt_"): "design ring",
    ("ntt.", "measure.ntt_"): "bench",
}
MOVED = {
    f"signet.{old}{name}": f"signet.{new}{name}"
    for (old, new), names in _GROUPED.items()
    for name in names.split()
} | {"signet.sim.build": "signet.flow.builder", "signet.soc.device": "signet.device"}

#: These packages were split up, so each is now empty but for the old names in it.
SPLIT = ("signet.sim", "signet.soc")


def new_name(name: str) -> str | None:
    parent, _, child = name.rpartition(".")
    return MOVED.get(name) or (f"{MOVED[parent]}.{child}" if parent in MOVED else None)


class Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        known = name in SPLIT or new_name(name)
        return ModuleSpec(name, self, is_package=name in SPLIT) if known else None

    def exec_module(self, module: ModuleType) -> None:
        if name := new_name(module.__name__):
            sys.modules[module.__name__] = import_module(name)
