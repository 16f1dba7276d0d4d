"""A sample of `make faults`, and what the engine does after a fault."""

import re

import pytest

from signet.device import protocol
from signet.spec import presets
from signet.spec.algorithms import FALCON
from signet.spec.ports import Op, Status
from verification.faults import aims, attacks, bench
from verification.faults.bench import Flip
from verification.faults.campaign import Campaign
from verification.support import reference
from verification.support.reference import ML_DSA_44

BUILD = presets.VERIFY_TINY.with_parameters({"Falcon": 1, "KeyCache": 1})
CASES = [(alg, make) for alg in (ML_DSA_44, FALCON[0]) for make in attacks.on(alg)]


@pytest.fixture(scope="module")
def library():
    return bench.library(BUILD)


@pytest.mark.parametrize(("alg", "make"), CASES, ids=[make.__name__ for _, make in CASES])
def test_no_flip_gives_valid(library, seed, alg, make):
    campaign = Campaign(library, make(alg))
    for aim in aims.DRAWN:
        assert campaign.run(aim, 25, str(seed)).accepted == []


def test_no_flip_of_the_verdict_gives_valid(library):
    tally = Campaign(library, attacks.other_message(ML_DSA_44)).run(aims.verdict, None, "")
    assert tally.accepted == []
    assert tally.outcomes["Fault"] > 1000


def test_no_flip_lets_falcons_decoder_pass_over_bad_padding(library):
    def on_the_way(engine, draw):
        way = re.compile(r"g_falcon.*\.(step|left|valid|carried|offset)_q$|u_framer.u_left.data_o")
        flips = aims.decoders(engine, draw)
        return (flip for flip in flips if way.search(engine.registers[flip.register].name))

    tally = Campaign(library, attacks.falcon_padding(FALCON[0])).run(on_the_way, None, "")
    assert tally.accepted == []
    assert tally.outcomes["Invalid"] > 1000


def test_a_flip_can_mend_an_input_that_is_one_bit_from_valid(library):
    """It is the limit of the claim, and shows that a campaign sees a "valid"."""
    pk, sig = reference.keys(ML_DSA_44)[0], reference.sign(ML_DSA_44, b"0")
    request = protocol.verify(ML_DSA_44, pk, sig, protocol.external_message(b"1", b"", None))
    campaign = Campaign(library, attacks.Attack(request))
    beat = campaign.bench.find("u_command.in_q")
    last_beat = Flip(campaign.bench.changes(beat)[-1], beat, 0)
    assert campaign.run(lambda *_: iter([last_beat]), None, "").outcomes == {"Valid": 1}


def test_every_guarded_bit_ends_the_command_with_fault(library):
    engine = bench.Bench(library)
    assert engine.rehearse(reference.exchange(ML_DSA_44, Op.VERIFY).request()) == Status.OK
    names = [each.name for each in engine.registers]
    guards = [name.removesuffix("parity_q") for name in names if name.endswith(".parity_q")]
    assert len(guards) > 60
    for place in (engine.find(guard + part) for guard in guards for part in ("data_o", "parity_q")):
        for bit in range(engine.registers[place].bits):
            assert engine.inject(Flip(1000, place, bit)).status == Status.FAULT, names[place]


def test_flip_of_the_decoders_setup_is_a_fault_unless_the_bit_is_a_constant(library):
    engine = bench.Bench(library)
    place, setups = engine.find("u_decoder.setup_q"), []
    for attack in (attacks.falcon_padding(FALCON[0]), attacks.other_message(ML_DSA_44)):
        assert engine.rehearse(attack.request) == Status.INVALID
        setups.append(engine.value(place, 1000))
    live = setups[0] ^ setups[1]
    assert live.bit_count() > 5
    for bit in range(engine.registers[place].bits):
        expected = Status.FAULT if live >> bit & 1 else Status.INVALID
        assert engine.inject(Flip(1000, place, bit)).status == expected, bit


def test_fault_wipes_and_unloads_the_key(library):
    engine = bench.Bench(library)
    load, verify = (
        reference.exchange(ML_DSA_44, op) for op in (Op.LOAD_PUBLIC_KEY, Op.VERIFY_LOADED)
    )
    assert [engine.rehearse(each.request()) for each in (load, verify)] == [Status.OK] * 2
    flip = Flip(1000, engine.find("u_sequencer.u_pc.data_o"), 0)
    assert engine.inject(flip).status == Status.FAULT
    engine.go_on()
    assert engine.rehearse(verify.request()) == Status.NO_KEY
    for each in engine.registers:
        assert not (each.is_memory and ".g_segment" in each.name and any(each.data)), each.name
    assert [engine.rehearse(each.request()) for each in (load, verify)] == [Status.OK] * 2
