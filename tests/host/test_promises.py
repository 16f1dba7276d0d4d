"""What was written against a release still works, and what was stored with it still opens.

Each folder in tests/released was made with the release that it is named after.
"""

import importlib
import json
import re
from pathlib import Path

import pytest

import signet
from signet.backends.soc.simulator import Board
from signet.cli import parser
from signet.device import SocDevice
from signet.flow import sources
from signet.flow.soc import design
from signet.measure.explore import results
from signet.pki.keys import PublicKey
from tests.command_line import succeed
from verification.support.peripheral import REGS

pytestmark = pytest.mark.parametrize(
    "release", sorted((Path(__file__).parents[1] / "released").iterdir()), ids=lambda at: at.name
)


def interfaces(release, kind):
    return json.loads((release / "interfaces.json").read_text())[kind]


def test_import_paths(release):
    for name in interfaces(release, "modules").split():
        importlib.import_module(f"signet.{name}")
    from signet.soc import design as old_name

    assert old_name is design and signet.keys.PublicKey is PublicKey
    assert signet.errors.InputError is signet.InputError


def test_options_of_the_commands(release):
    commands = next(action.choices for action in parser.build()._actions if action.choices)
    for name, options in interfaces(release, "options").items():
        assert set(options.split()) <= set(re.findall(r"--[a-z-]+", commands[name].format_usage()))


def test_parameters_and_ports_keep_their_order_and_defaults(release):
    for top, parameters in interfaces(release, "parameters").items():
        text = next(sources.RTL.rglob(f"signet_{top}.sv")).read_text()
        now = " ".join(map("=".join, re.findall(r"(?m)^ +parameter int (\w+) = (\d+)", text)))
        assert f"{now} ".startswith(f"{parameters} ")
        ports = " ".join(re.findall(r"(?m)^ +(?:in|out)put .*?(\w+),?(?: *//.*)?$", text))
        assert f"{ports} ".startswith(f"{interfaces(release, 'ports')[top]} ")


def test_registers(release):
    for name, value in (each.split("=") for each in interfaces(release, "macros").split()):
        assert REGS[name] == int(value, 0), name


def test_keys_and_signatures(release, tmp_path):
    key, pub, message = (release / name for name in ("key.pem", "pub.pem", "message.txt"))
    succeed(tmp_path, "verify --pub", pub, "--sig", release / "message.sig", "--in", message)
    succeed(tmp_path, "pubkey --pub new.pem --key", key)
    assert (tmp_path / "new.pem").read_bytes() == pub.read_bytes()


def test_results_of_the_explorer(release):
    path = release / "results.json"
    (result,) = results.read(str(path))
    assert json.loads(results.encode([result])) == json.loads(path.read_text())
    assert result.build.name == "verify-tiny" and result.area.lut == 9204


def test_serial_protocol_with_the_releases_firmware(release):
    words = (release / "server.hex").read_text().partition("\n")[2].split()
    image = b"".join(int(word, 16).to_bytes(4, "little") for word in words)
    pk = PublicKey.decode((release / "pub.pem").read_bytes())
    message, signature = ((release / f"message.{end}").read_bytes() for end in ("txt", "sig"))
    with SocDevice(Board(design.engine(), image, baud=12_000_000)) as device:
        assert device.preset.name == design.engine().name
        assert device.verify(pk.algorithm, pk.raw, message, signature)
        assert not device.verify(pk.algorithm, pk.raw, message + b"!", signature)
