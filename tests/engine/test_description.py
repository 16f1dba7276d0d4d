"""There is one description of the engine, and the core knows the schemes only through it."""

import re

import pytest

from signet.flow import sources
from signet.schemes import BY_SCHEME, COMMANDS, NAMES
from signet.spec.ports import Op, Status
from tools import generate
from verification.support.peripheral import REGS, Result


def test_generated_text_is_fresh():
    stale = {path.name: path.read_text("utf-8") != text for path, text in generate.files()}
    assert {"signet_descriptors.sv", "signet.h", "signet.core", "ports.md"} < stale.keys()
    assert not [name for name in stale if stale[name]], "run make generate"


def test_the_drivers_codes_are_the_engines():
    for op in Op:
        assert REGS[f"OP_{op.name}"] == op
    for status in Status:
        assert REGS[f"RESULT_{status.name}"] == status
        if status > Status.OK:
            assert Result(-status).name == status.name.replace("BAD_COMMAND", "UNSUPPORTED")


@pytest.mark.parametrize("folder", ["core", "keccak", "../src/signet/microcode"])
def test_the_core_names_no_scheme(folder):
    paths = [path for path in (sources.RTL / folder).iterdir() if path.is_file()]
    assert paths
    for path in paths:
        text = re.sub(r"(?s)// generated:.*?// end generated", "", path.read_text())
        assert not re.findall(r"(?i)ml.?dsa|dilithium|round3|falcon|tesla|kernel", text), path


def test_a_scheme_is_one_folder_of_rtl():
    assert {path.name for path in (sources.RTL / "schemes").iterdir()} == set(NAMES)


def test_no_two_commands_share_a_code_and_no_two_schemes_a_queue():
    assert len(COMMANDS) == sum(map(len, BY_SCHEME.values()))
    for command in COMMANDS.values():
        queues = [queue for served in command.units.values() for queue in served]
        assert len(queues) == len(set(queues)), command.title


def test_a_command_that_meets_a_private_key_is_wiped_after():
    for command in COMMANDS.values():
        strings = {name for part in command.takes + command.gives for name in part.places}
        if strings & {"sk", "seed", "rnd"}:
            assert not command.rights.public_data, command.title
        if command.rights.public_output:
            assert all("sk" not in part.places for part in command.gives), command.title
