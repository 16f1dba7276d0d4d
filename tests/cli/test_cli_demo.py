"""`signet demo`, and the commands that it prints."""

import re

import pytest

from signet import Device
from signet.pki import keys
from tests.command_line import mode, refuse, run, shell, succeed


def printed_commands(text):
    return text[text.rindex(":\n\n") + 3 :]


def test_the_demo_needs_no_arguments_and_leaves_no_files(tmp_path, device):
    result = succeed(tmp_path, "demo")
    cycles = [int(each.replace(",", "")) for each in re.findall(r"([\d,]+) cycles", result.out)]
    assert len(cycles) == 4 and min(cycles) > 1000
    assert "signet_engine.sv" in result.out and "valid" in result.out and "refused" in result.out
    assert "\033" not in result.out
    assert max(map(len, result.out.splitlines())) <= 80
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", [None, "it's $(touch oops) ë.txt", "-dash"])
def test_the_printed_commands_work(tmp_path, device, openssl, name):
    arguments = []
    if name:
        (tmp_path / name).write_text("a file of the user's")
        arguments = ["--alg", "ml-dsa-87", "--", name]
    commands = printed_commands(succeed(tmp_path, "demo", *arguments).out)
    result = shell(tmp_path, commands, openssl)
    assert result.returncode == 0 and "Signature Verified Successfully" in result.stdout
    assert ("ML-DSA-87" in result.stdout) == bool(name)
    assert {path.name for path in tmp_path.iterdir()} == {"signet-demo", name} - {None}


def test_kept_files_belong_together_and_are_not_overwritten(tmp_path, device):
    succeed(tmp_path, "demo --keep kept")
    kept = tmp_path / "kept"
    assert mode(kept / "key.pem") == 0o600
    private = keys.PrivateKey.decode((kept / "key.pem").read_bytes())
    assert private.check(device).encode() == (kept / "pub.pem").read_bytes()
    succeed(kept, "verify --pub pub.pem --in signet_engine.sv --sig signet_engine.sv.sig")
    refuse(tmp_path, "demo --keep kept", cause="already exists")
    refuse(tmp_path, "demo --keep kept --force kept/pub.pem", cause="same file")
    succeed(tmp_path, "demo --keep kept --force")


def test_dilithium_is_kept_raw_and_checked_by_signet(tmp_path, device, openssl):
    commands = printed_commands(succeed(tmp_path, "demo --alg dilithium2").out)
    result = shell(tmp_path, commands, openssl)
    assert result.returncode == 0 and "\nvalid: Dilithium2" in result.stdout
    assert mode(tmp_path / "signet-demo" / "key.raw") == 0o600


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ("--alg falcon-1024", "Falcon-1024 in hardware\n  Engine  falcon-tiny"),
        ("--preset falcon-tiny", "Falcon-512 in hardware"),
        ("--preset verify-tiny", "ML-DSA-65 in hardware"),
    ],
)
def test_an_engine_that_only_verifies_does_a_clients_job(tmp_path, openssl, options, title):
    out = succeed(tmp_path, f"demo {options}").out
    assert title in out and out.count("valid") == 2 and "refused" in out
    assert not any(tmp_path.iterdir())
    result = shell(tmp_path, printed_commands(out), openssl)
    assert result.returncode == 0 and "\nvalid: 2 signatures" in result.stdout
    refuse(tmp_path, f"demo {options} --keep signet-demo", cause="already exists")


def test_an_empty_file(tmp_path, device):
    (tmp_path / "empty").touch()
    assert "refused" in succeed(tmp_path, "demo empty").out


@pytest.mark.parametrize("alg", ["ML-DSA-65", "Falcon-512"])
@pytest.mark.parametrize("verdict", [True, False])
def test_a_wrong_verdict_fails_the_demo(tmp_path, monkeypatch, verdict, alg):
    monkeypatch.setattr(Device, "verify", lambda *_, **__: verdict)
    result = run(tmp_path, f"demo --alg {alg}")
    assert result.status == 1 and "FAILED" in result.out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("demo lost --keep kept", "No such file"),
        ("demo .", "Is a directory"),
        ("demo /dev/zero", "regular file"),
        ("demo --keep=", "cannot make the folder"),
        ("demo --keep kept --device abacus", "unknown device"),
        ("demo --keep kept --preset verify-tiny file", "verify-tiny only verifies ML-DSA-65"),
        ("demo --alg Falcon-512 file", "falcon-tiny only verifies Falcon-512"),
        ("demo --alg Falcon-512 --preset compact", "compact has no Falcon-512"),
        ("demo --param KeyGen=0", "has KeyGen=0"),
    ],
)
def test_a_mistake_leaves_nothing_behind(tmp_path, words, cause):
    refuse(tmp_path, words, cause=cause)
