"""Reads every register and memory word of a simulated engine."""

from signet.ports import Command
from signet.sim.build import Variant
from signet.sim.simulator import Simulator
from signet.transport import Packet

REFUSED = (Command(15, 15), Packet(b"", []))


def transparent(build):
    """One simulator serves several tests: it shows every RAM, and it gives up early."""
    build = build.with_parameters({"MaxAttempts": 3})
    return Simulator(build, Variant(waveform="vcd", memories=True))


def state(simulator, path):
    """Return the value of every signal and memory word, by name."""
    simulator.snapshot(path)
    scope, names, values = [], {}, {}
    for words in map(str.split, path.read_text().splitlines()):
        match words:
            case ["$scope", _, name, "$end"]:
                scope.append(name)
            case ["$upscope", "$end"]:
                scope.pop()
            case ["$var", _, _, code, name, *_]:
                names.setdefault(code, ".".join([*scope, name]))
            case [value, code] if value.startswith("b"):
                values[names[code]] = value
            case [change] if change[0] in "01":
                values[names[change[1:]]] = change[0]
    return values


def differences(one, other):
    return sorted(name for name in one if one[name] != other[name])


def assert_forgets(before, after):
    """Each is a pair of states, one for each of two keys."""
    assert any(".words[" in name for name in differences(*before)), "the RAMs are not shown"
    assert differences(*after) == []
