"""Turns a proof's module into an and-inverter graph, and has ABC decide its claims."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from signet.flow import cache, sources
from signet.flow.toolchain import YOSYS
from verification.proofs.faults import Fault

FORMAL = Path(__file__).resolve().parents[1] / "formal"
TRACE = "trace.vcd"
LONGEST_TRACE = 60  # in cycles, of a cover or a counterexample

# Only a search that is lost takes this long.
_SECONDS = 900


@dataclass(frozen=True)
class Proof:
    """The claims of the module `{module}_proof`, for all time.

    They hold in the first `cycles`, and after any `cycles` in which they held. A pipeline's claims
    start after `cycles` from any state, so there the first of them stand for all.
    """

    module: str
    cycles: int
    parameters: Mapping[str, int] = field(default_factory=dict)
    faults: Mapping[str, Fault] = field(default_factory=dict)  # by the claim that must notice
    pipeline: bool = False
    freed: str = ""  # a type of Yosys's cells that may give anything, to spare the solver
    apart: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # no path joins these wires
    quick: bool = True

    @property
    def name(self) -> str:
        return "+".join([self.module, *(f"{key}={to}" for key, to in self.parameters.items())])

    @property
    def horizon(self) -> int:
        """How far traces are searched. A pipeline's covers must lie in what its proof unrolls."""
        return self.cycles + 1 if self.pipeline else LONGEST_TRACE


class Outcome(NamedTuple):
    claims: int
    covers: int
    findings: list[str]


def check(proof: Proof, work: Path) -> Outcome:
    """Prove the claims, reach the covers, and see each planted fault refuted."""
    _elaborate(proof, _rtl(), work)
    claims = _graph("claims", "chformal -cover -remove", work)
    covers = _graph("covers", "chformal -assert -remove; techmap -map cover_map.v", work)
    findings = [] if _holds(proof, work) else [_explain(proof, claims, work)]
    findings += [f"{name} fails" for name, ends in proof.apart.items() if _joined(*ends, work)]
    reached = _refuted("covers", work, proof.horizon, "-a")
    findings += [f"{name} is not reached" for n, name in enumerate(covers) if n not in reached]
    for claim, fault in proof.faults.items():
        if not _notices(proof, claim, fault, work / claim):
            findings.append(f"{claim} misses {fault}")
    return Outcome(len(claims) + len(proof.apart), len(covers), findings)


def _rtl() -> dict[str, bytes]:
    """All but the engine's top, whose place formal/bus/any_engine.sv takes, and its ROM."""
    rtl = sources.read() | sources.read_bus() | sources.read_ntt()
    del rtl["core/signet_engine.sv"], rtl["generated/signet_program.sv"]
    return rtl


def _elaborate(proof: Proof, rtl: Mapping[str, bytes], work: Path) -> None:
    formal = {str(path.relative_to(FORMAL)): path.read_bytes() for path in FORMAL.rglob("*.*")}
    cache.write_files(work, {**rtl, **formal})
    files = [*rtl, *sorted(name for name in formal if name.endswith(".sv"))]
    settings = [f"-G {name}={value}" for name, value in proof.parameters.items()]
    _yosys(
        work,
        " ".join(["read_slang -I . --top", f"{proof.module}_proof", *settings, *files]),
        "chformal -lower; opt_clean; memory_collect; write_rtlil whole.il",
        f"cutpoint t:{proof.freed}" if proof.freed else "",
        "memory_map -formal",
        # No pass may take an unknown value for a convenient one.
        "formalff -clk2ff -ff2anyinit; setundef -undriven -anyseq",
        "opt_expr -fine; wreduce -keepdc; opt_expr -fine; opt_clean",
        "formalff -anyinit2ff; write_rtlil design.il",
    )


def _graph(name: str, selection: str, work: Path) -> list[str]:
    """Write a graph, and return the names of its outputs."""
    _yosys(
        work,
        f"read_rtlil design.il; {selection}; opt_clean",
        "aigmap; techmap; aigmap; setundef -anyseq",
        f"write_aiger -zinit -no-startoffset -ywmap {name}.json {name}.aig",
    )
    paths = json.loads((work / f"{name}.json").read_text())["asserts"]
    return [path[-1].lstrip("\\") for path in paths]


def _holds(proof: Proof, work: Path) -> bool:
    def never_fails(graph: str) -> bool:
        unrolled = f"frames -i -F {proof.cycles + 1}; orpos; &get"
        # Kissat stops with an assertion on a graph that is a constant, which Glucose sees at once.
        if "UNSATISFIABLE" in _abc(graph, f"{unrolled}; &glucose -C 100", work):
            return True
        return "Result: Unsatisfiable" in _abc(graph, f"{unrolled}; &kissat", work)

    if proof.pipeline:
        return never_fails("claims")
    step = f"techmap -autoproc -max_iter 1 -D CYCLES={proof.cycles} -map step_map.v"
    _graph("step", f"chformal -cover -remove; setattr -unset init; {step}", work)
    return never_fails("claims") and never_fails("step")


def _explain(proof: Proof, claims: list[str], work: Path) -> str:
    for number, cycle in _refuted("claims", work, proof.horizon).items():
        search = f"sat -seq {cycle + 1} -prove-asserts -set-assumes -show-public"
        _yosys(work, "read_rtlil design.il; chformal -cover -remove", f"{search} -dump_vcd {TRACE}")
        return f"{claims[number]} fails in cycle {cycle}: see {work / TRACE}"
    return "no proof, and no short trace refutes a claim: a lemma may be missing"


def _notices(proof: Proof, claim: str, fault: Fault, work: Path) -> bool:
    _elaborate(proof, fault.planted(_rtl()), work)
    if claim in proof.apart:
        return _joined(*proof.apart[claim], work)
    others = f"chformal -cover -remove; chformal -assert -remove c:* c:*{claim} %d"
    return bool(_graph("claims", others, work) and _refuted("claims", work, proof.horizon))


def _joined(source: str, sink: str, work: Path) -> bool:
    ends = f"select -assert-any w:{source}; select -assert-any w:{sink}"
    printed = _yosys(
        work, "read_rtlil whole.il", ends, f"select -count w:{source} %co* w:{sink} %i"
    )
    return "\n0 objects" not in printed


def _refuted(graph: str, work: Path, cycles: int, options: str = "") -> dict[int, int]:
    """Search from the first cycle on. Return the cycle in which each refuted output failed."""
    printed = _abc(graph, f"bmc3 -F {cycles} {options}", work)
    failures = re.findall(r"Output +(\d+) .*was asserted in frame +(\d+)", printed)
    return {int(number): int(cycle) for number, cycle in failures}


def _yosys(work: Path, *commands: str) -> str:
    return YOSYS.run("yosys", ["-p", "; ".join(filter(None, commands))], work)


def _abc(graph: str, commands: str, work: Path) -> str:
    """`fold` makes each output depend on the assumptions having held."""
    script = f"read {graph}.aig; fold; strash; {commands}"
    return YOSYS.run("yosys-abc", ["-c", script], work, seconds=_SECONDS)
