"""A sample of `make secrets`, and leaks that it must find."""

import random

import pytest

from signet.backends.sim.binding import Signal
from signet.device import protocol
from signet.spec import presets
from signet.spec.algorithms import DILITHIUM, ML_DSA, QTESLA
from signet.spec.ports import Command, Op
from tests.engine.planted import leaky_design
from verification.bench.base import Job
from verification.bench.engine import KEEPING, Engine
from verification.bench.peripheral import Peripheral
from verification.bench.report import LeakError
from verification.secrets.cases import Case, cases
from verification.secrets.checks import Checks
from verification.support.reference import ML_DSA_44, SEED

KEYGEN = Job.of(protocol.keygen(ML_DSA_44, SEED))
LONG = pytest.mark.long


def assert_forgets(kind, build, alg, seed):
    checks = Checks(kind, kind.design(build), random.Random(seed))
    assert checks.any_state(3)
    counts = checks.commands(alg, samples=1)
    assert counts["interrupts"] > counts["endings"] > 0
    return counts


@pytest.mark.key_cache
@pytest.mark.needs(Op.SIGN)
def test_engine_forgets_all_but_a_loaded_key(build, seed):
    counts = assert_forgets(Engine, build.with_parameters({"Kernels": 1}), ML_DSA_44, seed)
    assert counts["evictions"] and counts["kernels"]


@pytest.mark.extended
@pytest.mark.parametrize(
    ("preset", "scheme"),
    [
        (presets.NANO, ML_DSA_44),
        (presets.FAST, ML_DSA_44),
        pytest.param(presets.MASKED, ML_DSA_44, marks=LONG),
        pytest.param(presets.TINY, ML_DSA_44, marks=LONG),
        pytest.param(presets.TINY.with_parameters({"InPlace": 1}), ML_DSA_44, marks=LONG),
        pytest.param(presets.FULL, QTESLA[0], marks=LONG),
    ],
    ids=lambda each: each.name,
)
def test_other_presets_forget(preset, scheme, seed):
    assert_forgets(Engine, preset, scheme, seed)


@pytest.mark.extended
@pytest.mark.parametrize("scheme", ML_DSA + DILITHIUM, ids=str)
def test_programs_erase_what_a_brief_wipe_does_not_reach(scheme, seed):
    checks = Checks(Engine, Engine.design(presets.FAST), random.Random(seed))
    brief = ("keygen", "sign", "sign from a seed")
    every = {case.name: case for case in cases(checks.bench, scheme, random.Random(seed), False)}
    for name in brief:
        checks.ending(every[name])


@pytest.mark.extended
def test_check_finds_banks_that_a_program_did_not_erase():
    checks = stuck(Engine, presets.FAST, "u_datapath.g_region[2].u_region.sweep_q", no_early_erase)
    sign = next(
        c for c in cases(checks.bench, ML_DSA_44, random.Random(1), False) if c.name == "sign"
    )
    with pytest.raises(LeakError, match="u_algebra"):
        checks.ending(sign)


def no_early_erase(engine):
    region = "u_datapath.g_region[2].u_region"
    return engine[f"{region}.sweep_q"] if engine[f"{region}.clear_q"] else 0


@pytest.mark.extended
def test_peripheral_forgets_all_but_the_stored_seed(seed):
    assert assert_forgets(Peripheral, presets.COMPACT, ML_DSA_44, seed)["bus scans"]


@pytest.mark.extended
@pytest.mark.parametrize(
    ("check", "residue"),
    [
        (lambda checks: checks.any_state(1), "rdata_o"),
        (lambda checks: checks.ending(Case("keygen", lambda: KEYGEN)), "rdata_o"),
        (lambda checks: checks.interrupts("keygen", KEYGEN, [3000], [Signal.RESET]), "rdata_o"),
        (lambda checks: checks.held_zeroize(KEYGEN, 3000), "u_ram.words"),
    ],
    ids=["any-state", "ending", "interrupt", "held-zeroize"],
)
def test_checks_find_a_wipe_that_misses_something(check, residue, seed):
    with pytest.raises(LeakError, match=residue):
        check(Checks(Engine, leaky_design(), random.Random(seed)))


def stuck(kind, build, name, value):
    """Checks of a design in which a register is set to `value(bench)` in every cycle."""

    class Stuck(kind):
        def cycle(self):
            self.drive(**{name: value(self)})
            return super().cycle()

    return Checks(Stuck, kind.design(build), random.Random(1))


def test_check_finds_a_kernel_that_reads_what_it_did_not_write():
    write = "u_datapath.u_word_memory.g_copy[0].u_words.g_segment[0].write_q"
    with pytest.raises(LeakError, match="reads what it did not write"):
        stuck(Engine, KEEPING, write, lambda _: 0).kernels()


def test_check_finds_a_secret_on_the_idle_output():
    out = "u_datapath.g_move.u_move.out_o"
    hashed = "u_datapath.u_hash.u_chosen.g_buffered.u_sponge.u_output.word_q"
    checks = stuck(Engine, KEEPING, out, lambda e: e[out if e["out_valid_o"] else hashed])
    with pytest.raises(LeakError, match="shows what is not output"):
        checks.ending(Case("keygen", lambda: KEYGEN))


@pytest.mark.extended
def test_check_finds_a_filter_that_passes_the_private_key():
    gap = "u_peripheral.u_block.g_key_port.u_filter.gap_q"
    checks = stuck(Peripheral, presets.COMPACT, gap, lambda _: 1)
    with pytest.raises(LeakError, match="shows a word of the stored key"):
        checks.stored_seed(ML_DSA_44, Job(Command(Op.KEYGEN, ML_DSA_44.code), b"", SEED))
