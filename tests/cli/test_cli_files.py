"""No command loses a file, leaves one half-written or exposes a private key."""

import os
from pathlib import Path

import pytest

from signet import Device, SignetError, files
from signet.pki import keys
from tests.command_line import SEED, contents, mode, refuse, run, succeed

KEYGEN = "keygen --alg ML-DSA-44"
SIGN = "sign --key key.pem --in message"
VERIFY = "verify --pub pub.pem --in message --sig old.sig"


@pytest.fixture
def folder(tmp_path, device):
    public, private = keys.generate(device, "ML-DSA-44", SEED)
    (tmp_path / "pub.pem").write_bytes(public.encode())
    (tmp_path / "key.pem").write_bytes(private.encode("both"))
    (tmp_path / "message").write_bytes(b"a message")
    (tmp_path / "old.sig").write_bytes(b"an old signature")
    (tmp_path / "symlink").symlink_to("key.pem")
    (tmp_path / "hardlink").hardlink_to(tmp_path / "key.pem")
    (tmp_path / "dangling").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "here").symlink_to(".")
    return tmp_path


@pytest.fixture
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def test_a_private_key_is_for_its_owner_only(tmp_path, open_umask):
    succeed(tmp_path, f"{KEYGEN} --key key.pem --pub pub.pem")
    assert (mode(tmp_path / "key.pem"), mode(tmp_path / "pub.pem")) == (0o600, 0o666)
    before = (tmp_path / "key.pem").read_bytes()
    (tmp_path / "key.pem").chmod(0o644)
    succeed(tmp_path, f"{KEYGEN} --key key.pem --force")
    assert mode(tmp_path / "key.pem") == 0o600
    assert (tmp_path / "key.pem").read_bytes() != before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["key.pem", "pub.pem"]


REFUSED = [
    (f"{KEYGEN} --key key.pem --pub new", "key.pem already exists: --force"),
    (f"{KEYGEN} --key new --pub pub.pem", "pub.pem already exists"),
    (f"{KEYGEN} --key new --trace message", "message already exists"),
    (f"{KEYGEN} --key dangling", "dangling already exists"),
    ("pubkey --key key.pem --pub pub.pem", "already exists"),
    (f"{SIGN} --out old.sig", "already exists"),
    (f"{VERIFY} --trace key.pem", "already exists"),
    (f"{KEYGEN} --force --key new --pub ./new", "--key and --pub are the same file"),
    (f"{KEYGEN} --force --key new --pub here/new", "same file"),
    (f"{KEYGEN} --force --key nowhere --pub dangling", "same file"),
    (f"{KEYGEN} --force --key new --trace new", "--key and --trace are the same file"),
    ("pubkey --force --key key.pem --pub key.pem", "same file"),
    (f"{SIGN} --force --out message", "--in and --out are the same file"),
    (f"{SIGN} --force --out symlink", "--key and --out are the same file"),
    (f"{SIGN} --force --out hardlink", "--key and --out are the same file"),
    (f"{SIGN} --force --out new --trace message", "same file"),
    (f"{VERIFY} --force --trace old.sig", "--sig and --trace are the same file"),
    (f"{KEYGEN} --force --key key.pem --pub lost/new", "cannot write lost/new: No such file"),
    (f"{KEYGEN} --force --key key.pem --pub message/new", "Not a directory"),
    (f"{KEYGEN} --force --key key.pem --pub loop", "symbolic links"),
    (f"{KEYGEN} --force --key key.pem --pub {'n' * 300}", "too long"),
    (f"{KEYGEN} --force --key key.pem --pub here", "is a directory"),
    (f"{KEYGEN} --force --key key.pem --pub new/", "is a directory"),
    (f"{KEYGEN} --force --key key.pem --pub=", "--pub needs a file name"),
    (f"{KEYGEN} --force --key key.pem --trace=", "--trace needs a file name"),
    (f"{KEYGEN} --force --key key.pem --trace -", "--trace needs a regular file"),
]


@pytest.mark.parametrize(("words", "cause"), REFUSED, ids=[words[:70] for words, _ in REFUSED])
def test_outputs_are_checked_before_the_engine_starts(folder, monkeypatch, words, cause):
    monkeypatch.setattr(Device, "open", lambda *_, **__: pytest.fail("the engine started"))
    refuse(folder, words, cause=cause)


def test_a_symbolic_link_is_written_through(folder):
    before = (folder / "key.pem").read_bytes()
    succeed(folder, f"{KEYGEN} --key symlink --force")
    assert (folder / "symlink").is_symlink()
    assert (folder / "key.pem").read_bytes() != before


def test_a_named_pipe_is_written_to_and_not_replaced(folder):
    os.mkfifo(folder / "pipe")
    with os.fdopen(os.open(folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        succeed(folder, "pubkey --key key.pem --pub pipe")
        assert reader.read() == (folder / "pub.pem").read_bytes()
    assert (folder / "pipe").is_fifo()


def test_a_failed_operation_keeps_the_old_files(folder, monkeypatch):
    def fail(*_, **__):
        raise SignetError("the engine failed")

    monkeypatch.setattr(Device, "sign", fail)
    refuse(folder, f"{SIGN} --out old.sig --force", cause="the engine failed")


@pytest.mark.parametrize("key", ["key.pem", "new"])
def test_a_failed_last_rename_undoes_the_first(folder, monkeypatch, key):
    def replace(source, destination):
        if destination.name == "pub.pem":
            raise OSError(5, "Input/output error")
        os.rename(source, destination)  # noqa: PTH104

    monkeypatch.setattr(Path, "replace", replace)
    refuse(folder, f"{KEYGEN} --key {key} --pub pub.pem --force", cause="cannot write pub.pem")


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with pytest.raises(SignetError, match="exists"), files.Outputs({}, force=False) as outputs:
        outputs.add("--key", str(tmp_path / "a")).write(b"ours")
        outputs.add("--pub", str(tmp_path / "b")).write(b"ours")
        (tmp_path / "b").write_bytes(b"theirs")
    assert contents(tmp_path) == {tmp_path / "b": b"theirs"}


def test_a_trace_shows_the_operation_alone_and_is_as_secret_as_the_key(folder, open_umask):
    def traced(words):
        cycles = run(folder, f"{words} --trace wave.fst --force").cycles
        assert mode(folder / "wave.fst") == 0o600
        # An FST file opens with a block's type and length, the start time and the end time.
        return cycles, int.from_bytes((folder / "wave.fst").read_bytes()[17:25])

    # These traces hold the same reset and wipes, so their lengths differ as their cycles do.
    short, short_end = traced(f"{KEYGEN} --key new.pem --seed {SEED.hex()}")
    checked, checked_end = traced(f"{SIGN} --out old.sig --deterministic")
    plain, plain_end = traced("sign --key new.pem --in message --out old.sig --deterministic")
    time_per_cycle = (plain_end - short_end) / (plain - short)
    assert time_per_cycle > 0
    assert checked_end - short_end == (checked - short) * time_per_cycle

    (folder / "message").write_bytes(b"an invalid signature is traced too")
    (folder / "wave.fst").unlink()
    cycles, end = traced(VERIFY)
    assert end >= cycles * time_per_cycle
