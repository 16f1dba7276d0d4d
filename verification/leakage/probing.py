"""Decides whether one probe on a gadget can tell two secrets apart, with glitches and transitions.

A probe on the input of a register sees every register and port that feeds it, in this cycle and in
the one before. One on an output sees that for a whole share. The check unrolls those into functions
of the gadget's inputs, and compares their exact distribution for every two secrets that the gadget
opens alike.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np

from signet.spec.errors import ToolError
from verification.leakage import netlist
from verification.leakage.gadgets import Gadget
from verification.leakage.netlist import Net
from verification.leakage.tracing import Numbers

_MOST_CASES = 2**26
_REGISTER = "$_DFF_P_"


@dataclass(frozen=True, eq=False)
class Term:
    """A bit as a function of the inputs. Equal terms are one object."""

    kind: str
    operands: tuple["Term", ...] = ()
    port: str = ""
    bit: int = 0
    cycle: int = 0


class Input(NamedTuple):
    """Something that is drawn in one cycle: the secret with its mask, or a residue."""

    port: str  # empty for the secret
    cycle: int


Variable = Input | Term  # a term stands for a uniform bit

_ZERO, _ONE = Term("0"), Term("1")
_term = cache(Term)


def _and(a: Term, b: Term) -> Term:
    return (
        _ZERO if _ZERO in (a, b) else b if a is _ONE else a if b is _ONE else _term("and", (a, b))
    )


def _xor(a: Term, b: Term) -> Term:
    return _ZERO if a is b else b if a is _ZERO else a if b is _ZERO else _term("xor", (a, b))


def _gate(kind: str, a: Term, b: Term = _ZERO, s: Term = _ZERO) -> Term:
    match kind:
        case "$_NOT_":
            return _xor(a, _ONE)
        case "$_AND_":
            return _and(a, b)
        case "$_OR_":
            return _xor(_and(_xor(a, _ONE), _xor(b, _ONE)), _ONE)
        case "$_XOR_":
            return _xor(a, b)
        case "$_XNOR_":
            return _xor(_xor(a, b), _ONE)
        case "$_MUX_":
            return b if s is _ONE else _xor(a, _and(s, _xor(a, b)))
    raise ToolError(f"a gadget has a cell of the unknown type {kind}")


class Prober:
    def __init__(self, gadget: Gadget, rtl: Mapping[str, bytes]) -> None:
        self._gadget = gadget
        self._netlist = netlist.elaborated(f"signet_{gadget.module}", rtl, gadget.parameters)
        ports = self._netlist.inputs.items()
        self._ports = {net: (port, bit) for port, nets in ports for bit, net in enumerate(nets)}
        self._shared = gadget.share(np.zeros(1, np.int64), np.zeros(1, np.int64)).keys()
        self._at, self._cone = cache(self._unroll), cache(self._feeding)
        self._tells = cache(self._depends_on_a_secret)
        self.probes = dict(self._widest_probes())

    def findings(self) -> list[str]:
        return [
            f"a probe on {name} leaks" for name, seen in self.probes.items() if self._leaks(seen)
        ]

    def _widest_probes(self) -> Iterator[tuple[str, frozenset[Net]]]:
        probes: dict[frozenset[Net], str | Net] = {}
        for cell in self._netlist.cells:
            if cell.kind == _REGISTER:
                probes[self._cone(cell.inputs["D"][0])] = cell.outputs[0]
        for port, nets in self._netlist.outputs.items():
            half = len(nets) // 2
            parts = [nets] if port in self._gadget.public else [nets[:half], nets[half:]]
            for n, part in enumerate(parts):
                probes[frozenset().union(*map(self._cone, part))] = f"{port}, part {n}"
        for seen, at in probes.items():
            if not any(seen < other for other in probes):
                yield at if isinstance(at, str) else f"{self._netlist.name_of(at)} (net {at})", seen

    def _feeding(self, net: Net) -> frozenset[Net]:
        cell = self._netlist.drivers.get(net)
        if cell is None or cell.kind == _REGISTER:
            return frozenset([net])
        return frozenset().union(*map(self._cone, cell.sources))

    def _unroll(self, net: Net, cycle: int) -> Term:
        if isinstance(net, str):
            return _ONE if net == "1" else _ZERO
        if net in self._ports:
            port, bit = self._ports[net]
            if port in self._gadget.steady:
                return _ONE if self._gadget.steady[port] >> bit & 1 else _ZERO
            drawn = port in self._shared or port in self._gadget.residues
            return _term("input" if drawn else "random", (), port, bit, cycle)
        cell = self._netlist.drivers[net]
        if cell.kind == _REGISTER:
            return self._at(cell.inputs["D"][0], cycle - 1)
        return _gate(
            cell.kind, *(self._at(cell.inputs[pin][0], cycle) for pin in sorted(cell.inputs))
        )

    def _leaks(self, seen: frozenset[Net]) -> bool:
        """Terms with no variable in common are independent, so each group is decided alone."""
        terms = {self._at(net, cycle) for net in seen for cycle in (0, -1)}
        uniform = _uniform_terms(terms)
        groups: list[tuple[set[Variable], set[Term]]] = []
        for term in terms:
            variables, members = self._variables({term}, uniform), {term}
            for other in [each for each in groups if each[0] & variables]:
                groups.remove(other)
                variables, members = variables | other[0], members | other[1]
            groups.append((variables, members))
        return any(
            self._tells(frozenset(members), frozenset(variables)) for variables, members in groups
        )

    def _variable(self, term: Term) -> Input:
        return Input("" if term.port in self._shared else term.port, term.cycle)

    def _variables(self, terms: set[Term], uniform: set[Term]) -> set[Variable]:
        reached = _uses(terms, uniform).keys()
        inputs = {self._variable(each) for each in reached if each.kind == "input"}
        return {*inputs, *(reached & uniform)}

    def _depends_on_a_secret(self, terms: frozenset[Term], variables: frozenset[Variable]) -> bool:
        gadget = self._gadget
        drawn = [each for each in variables if isinstance(each, Input) and not each.port]
        if not drawn:
            return False
        others = list(variables.difference(drawn))
        shape = [gadget.secrets] * len(drawn) + [gadget.masks] * len(drawn)
        shape += [gadget.residues[each.port] if isinstance(each, Input) else 2 for each in others]
        if prod(shape) > _MOST_CASES or len(terms) > 63:
            raise ToolError(f"a probe on {gadget.name} has too many cases to try")
        axes = np.indices(shape, sparse=True)
        values = dict(zip(others, axes[2 * len(drawn) :], strict=True))
        shares = {each: gadget.share(axes[n], axes[len(drawn) + n]) for n, each in enumerate(drawn)}

        @cache
        def value(term: Term) -> Numbers:
            if term in values:
                return values[term].astype(np.uint8)
            if term.kind == "input":
                variable = self._variable(term)
                word = values[variable] if variable.port else shares[variable][term.port]
                return (word >> term.bit & 1).astype(np.uint8)
            if not term.operands:
                return np.array(term is _ONE, np.uint8)
            a, b = map(value, term.operands)
            return a & b if term.kind == "and" else a ^ b

        view = np.zeros(shape, np.int64)
        for term in terms:
            view = view << 1 | value(term)
        by_secret = np.sort(view.reshape(gadget.secrets ** len(drawn), -1))
        secrets = np.indices(shape[: len(drawn)]).reshape(len(drawn), -1).T
        _, first, alike = np.unique(
            gadget.opens(secrets), axis=0, return_index=True, return_inverse=True
        )
        return not np.array_equal(by_secret, by_secret[first[alike.ravel()]])


def _uses(terms: set[Term], leaves: set[Term]) -> Counter[Term]:
    """How often each term is seen or is an operand, without looking into the leaves."""
    uses, pending = Counter(terms), list(terms)
    while pending:
        term = pending.pop()
        for operand in () if term in leaves else term.operands:
            uses[operand] += 1
            if uses[operand] == 1:
                pending.append(operand)
    return uses


def _uniform_terms(terms: set[Term]) -> set[Term]:
    """Random bits, and each sum with a uniform bit that nothing else uses, which hides its rest."""
    uniform = {term for term in _uses(terms, set()) if term.kind == "random"}
    while True:
        uses = _uses(terms, uniform)
        sums = (term for term in uses if term.kind == "xor" and term not in uniform)
        hidden = {
            s for s in sums if any(each in uniform and uses[each] == 1 for each in s.operands)
        }
        if not hidden:
            return uniform
        uniform |= hidden
