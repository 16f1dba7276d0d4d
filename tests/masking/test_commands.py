"""The `signet` command on the preset masked."""

import pytest

from signet.pki import keys
from tests.command_line import refuse, succeed
from verification.support import reference
from verification.support.reference import ML_DSA_44, SEED


@pytest.mark.extended
def test_several_files_need_no_loaded_key(tmp_path):
    public, _ = reference.keys(ML_DSA_44)
    (tmp_path / "key.pem").write_bytes(keys.PrivateKey(ML_DSA_44, SEED).encode())
    (tmp_path / "pub.pem").write_bytes(keys.PublicKey(ML_DSA_44, public).encode())
    for name in "ab":
        (tmp_path / name).write_text(name)
    succeed(tmp_path, "sign --preset masked --key key.pem --deterministic a b")
    for name in "ab":
        assert (tmp_path / f"{name}.sig").read_bytes() == reference.sign(ML_DSA_44, name.encode())
    succeed(tmp_path, "verify --preset masked --pub pub.pem a b")


def test_export_asks_for_entropy(tmp_path):
    succeed(tmp_path, "export --preset masked --top axi --block-design --out .")
    assert "signs only with fresh entropy" in (tmp_path / "README.md").read_text("utf-8")
    assert "wire entropy_valid_i" in (tmp_path / "signet_block.v").read_text()


def test_soc_cannot_be_masked(tmp_path):
    refuse(tmp_path, "soc export --preset masked --out board", cause="no source of entropy")
