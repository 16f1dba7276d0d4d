"""The assembler: its waits hold whatever time the units take."""

import random
from collections import defaultdict

import pytest

from signet.flow import sources
from signet.microcode import isa
from signet.microcode.block import Span, accumulator, key, vector
from signet.microcode.listing import listing
from signet.microcode.machine import LEAN_MACHINES, MACHINES, Schedule
from signet.microcode.program import Program, Section
from signet.microcode.schedule import schedule
from signet.schemes.assemble import assemble
from signet.schemes.mldsa.block import MlDsaBlock
from signet.schemes.mldsa.isa import Decode, Encode, Store
from signet.schemes.mldsa.lookahead import LOOKAHEADS
from signet.schemes.mldsa.masked import programs as masked
from signet.schemes.mldsa.masked.block import MaskedBlock
from signet.schemes.mldsa.signing import Signing
from signet.schemes.mldsa.verification import Verification
from signet.spec import ports
from signet.spec.algorithms import ML_DSA


def test_file_lists_name_every_file():
    present = {path.relative_to(sources.RTL).as_posix() for path in sources.RTL.rglob("*.sv")}
    listed = {name for each in sources.RTL.glob("*.f") for name in each.read_text().split()}
    assert present == listed | sources.read_bare_round().keys()
    assert not [name for name in listed if sources.BARE_ROUND in name]


def blocks(number, level):
    if number == Schedule.MASKED:
        program = Program(Section(), MACHINES[Schedule.OVERLAP_1], level, MaskedBlock)
        masked.Signing(program).attempt(block := MaskedBlock(program.machine))
        yield block
        return
    signing = Signing(
        Program(Section(), MACHINES[number], level, MlDsaBlock), LOOKAHEADS[number][level.code]
    )
    verifying = Verification(Program(Section(), LEAN_MACHINES[number], level, MlDsaBlock))
    for operation, write in ((signing, signing.attempt), (verifying, verifying.verify)):
        block = MlDsaBlock(operation.machine)
        write(block)
        yield block


def shared_places(earlier, later):
    places = earlier.writes & (later.reads | later.writes) | earlier.reads & later.writes
    # The hash unit itself waits until the load unit has let go of a sponge.
    return places - {"sponge", "mask sponge"} if earlier.payload.unit is isa.Unit.LOAD else places


def run_in_turns(lines, draw):
    start, ends, times = 0, defaultdict(int), {}
    for line in lines:
        idle, unit = line.instruction.after_count, line.instruction.unit
        start = max(start, ends[unit], *(ends[each] for each in isa.Unit if idle >> each & 1)) + 1
        ends[unit] = start + int(1000 ** draw.random())
        times[id(line.payload)] = start, ends[unit]
    return times


def run_in_queues(lines, draw):
    """The start and end of each payload, on queues that know nothing but the waits."""
    ends, released, times = defaultdict(list), defaultdict(int), {}
    for line in lines:
        instruction, unit = line.instruction, line.instruction.unit
        awaited = ends[instruction.after_unit][: instruction.after_count]
        assert len(awaited) == instruction.after_count, "it waits for a later instruction"
        start = released[unit] = max([released[unit], *awaited]) + 1
        ends[unit].append(max([start + int(1000 ** draw.random()), *ends[unit][-1:]]))
        times[id(line.payload)] = start, ends[unit][-1]
    return times


@pytest.mark.parametrize("level", ML_DSA, ids=lambda level: level.name)
@pytest.mark.parametrize("number", Schedule)
def test_steps_that_share_a_place_keep_their_order(number, level, seed):
    draw = random.Random(seed)
    for block in blocks(number, level):
        lines = schedule(block.steps, block.machine, level)
        conflicts = [
            (earlier, later)
            for n, later in enumerate(block.steps)
            for earlier in block.steps[:n]
            if shared_places(earlier, later)
        ]
        assert len(conflicts) > len(block.steps)
        for _ in range(20):
            times = (run_in_turns if block.machine.serial else run_in_queues)(lines, draw)
            for earlier, later in conflicts:
                start, end = times[id(earlier.payload)]
                same_unit = earlier.payload.unit is later.payload.unit
                assert (start if same_unit else end) < times[id(later.payload)][0], (earlier, later)


@pytest.mark.parametrize("level", ML_DSA, ids=lambda level: level.name)
def test_masked_signing_opens_nothing_before_its_last_check(level, seed):
    (block,) = blocks(Schedule.MASKED, level)
    lines, draw = schedule(block.steps, block.machine, level), random.Random(seed)
    stores = [step for step in block.steps if step.payload.unit is isa.Unit.STORE]
    opening = [step for step in stores if isinstance(step.payload, Store)]
    assert {step.condition for step in opening} == {isa.Condition.NOT_REJECTED}
    for _ in range(20):
        times = run_in_queues(lines, draw)
        checked = max(times[id(step.payload)][1] for step in stores if step not in opening)
        # A product and its transform lie between, which is far longer than a rejection takes.
        assert min(times[id(step.payload)][0] for step in opening) > checked + 2


def test_a_field_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="addr does not fit 10 bits"):
        isa.Move(addr=1024).encode()


def test_the_matrix_cannot_take_a_shared_sponge_in_mid_hash():
    block = MlDsaBlock(MACHINES[0])
    block.absorb(Span(0, 4))
    with pytest.raises(ValueError, match="middle of a hash"):
        block.matrix(0, 0)


def test_a_serial_program_cannot_use_a_polynomial_that_lost_its_place():
    block = MlDsaBlock(MACHINES[Schedule.SERIAL])
    result = block.finish(accumulator(0), key(0), vector(0))
    block.load(Decode.Z, ntt=vector(1))
    with pytest.raises(ValueError, match="taken the place"):
        block.store(Encode.CHECK_LOW, result)


def test_listing_names_each_program_and_instruction():
    section = assemble(1, "verify")
    lines = list(listing(section))
    assert lines[0] == "ML-DSA-44 verify:"
    assert lines[-1].endswith("barrier finish")
    assert len(lines) == len(section.lines) + len(ML_DSA)
    assert {op for op, _ in section.labels} == {ports.Op.VERIFY}
