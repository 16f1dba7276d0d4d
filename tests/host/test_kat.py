"""The known-answer runner notices a wrong answer, and never passes a file that it did not run."""

import gzip
import hashlib
import json

import pytest

from signet import Device, InputError
from signet.measure.known_answers import kat
from signet.measure.known_answers import vectors as vector_files
from verification.support import reference
from verification.support.reference import ML_DSA_44, SEED, flip


def write(path, *cases):
    lines = (json.dumps({"params": "ML-DSA-44", **case}, default=bytes.hex) for case in cases)
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    return path


@pytest.fixture(scope="module")
def good():
    pk, sk = reference.keys(ML_DSA_44)
    msg = reference.message_with_attempts(ML_DSA_44, 2)
    sig = reference.sign(ML_DSA_44, msg)
    first_pk, first_sk = reference.keys(ML_DSA_44, hashlib.shake_128().digest(32))
    first_sig = reference.scheme(ML_DSA_44).sign(first_sk, b"", deterministic=True)
    digest = hashlib.shake_128(first_pk + first_sig).digest(32)
    return {
        "keygen": {"seed": SEED, "pk": pk, "sk": sk},
        "sign": {"pk": pk, "sk": sk, "msg": msg, "sig": sig, "attempts": 2},
        "verify": {"pk": pk, "msg": msg, "sig": sig, "valid": True},
        "digest": {"kind": "keygen-sign", "iterations": 1, "digest": digest},
    }


def test_right_answers_pass(device, good, tmp_path):
    report = kat.run([write(tmp_path / "good cases.gz", *good.values())], device)
    assert report.ok
    assert report.text().endswith("4 passed, 0 failed, 0 skipped")


@pytest.mark.parametrize(
    ("kind", "field", "cause"),
    [
        ("keygen", "pk", "public key differs"),
        ("keygen", "sk", "private key differs"),
        ("sign", "sig", "signature differs"),
        ("sign", "attempts", "took 2 attempts, not 3"),
        ("sign", "pk", "does not verify"),
        ("verify", "sig", "valid signature was refused"),
        ("verify", "valid", "invalid signature was accepted"),
        ("digest", "digest", "digest differs"),
    ],
)
def test_wrong_answer_fails(device, good, tmp_path, kind, field, cause):
    wrong = {"attempts": 3, "valid": False}
    value = wrong[field] if field in wrong else flip(good[kind][field], 0)
    path = write(tmp_path / "cases.gz", {**good[kind], field: value, "id": "bad"}, good["verify"])
    report = kat.run([path], device)
    assert not report.ok
    assert (report.json()["passed"], report.json()["failed"]) == (1, 1)
    assert "FAILED bad" in report.text()
    assert cause in report.text()


def test_skipped_cases_are_named_and_long_digests_run_on_request(device, good, tmp_path):
    long = {**good["digest"], "iterations": 2}
    path = write(tmp_path / "cases.gz", good["verify"], long, {"params": "Other-1"})
    report = kat.run([path], device, max_iterations=1)
    assert report.ok
    assert "over 2 iterations" in report.text()
    assert "Other-1 is not in this build" in report.text()
    assert kat.run([path], device, max_iterations=2).json()["failed"] == 1


def test_verify_only_build_checks_what_it_can_and_names_the_rest(good, tmp_path):
    forged = {**good["sign"], "sig": flip(good["sign"]["sig"], 0), "id": "forged"}
    keys_only = write(tmp_path / "keys.gz", good["keygen"], good["digest"])
    others = write(tmp_path / "others.gz", good["sign"], good["verify"], forged)
    with Device.open(preset="verify-tiny") as device:
        report = kat.run([keys_only, others], device)
        with pytest.raises(InputError, match="no case can be run: verify-tiny has no key gen"):
            kat.run([keys_only], device)
        assert not kat.run([keys_only, write(tmp_path / "one.gz", good["verify"])], device).ok
    assert report.text().splitlines()[-5:] == [
        "Skipped 2 in keys.gz: verify-tiny has no key generation (KeyGen=0)",
        "NOT CHECKED keys.gz: this build can run none of its cases",
        "Ran 2 in others.gz in part: verify-tiny has no signing (Sign=0)",
        "FAILED forged in others.gz: the signature does not verify",
        "2 passed, 1 failed, 2 skipped",
    ]


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([], "it is empty"),
        ([{"params": "Other-1"}], "no case that can be run"),
        ([{"id": "bare"}], "line 1: the case has no seed, signature or digest"),
        ([{"seed": "xyz"}], "line 1: 'seed' is not hexadecimal"),
        ([{"seed": "00"}], "line 1: .*seed"),
        ([{"seed": SEED}], "line 1: 'pk' is missing"),
        ([{"pk": "", "sig": "", "valid": False, "interface": "other"}], "unknown interface"),
    ],
)
def test_file_with_nothing_to_check_is_an_error(device, tmp_path, cases, cause):
    with pytest.raises(InputError, match=cause):
        kat.run([write(tmp_path / "cases.gz", *cases)], device)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"plain text", "line 1: not a JSON object, and the file is neither"),
        ("{}".encode("utf-16"), "not UTF-8 text"),
        (b"[" * 100_000, "line 1: not a JSON object"),
        (gzip.compress(b"{}" * 100)[:-10], "not a whole file"),
        (gzip.compress(b"[1]"), "line 1: not a JSON object"),
    ],
    ids=["missing", "plain", "utf-16", "deep", "cut-off", "array"],
)
def test_unreadable_file_is_refused_before_any_case_runs(good, tmp_path, content, cause):
    bad = tmp_path / "bad.gz"
    if content is not None:
        bad.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        kat.run([write(tmp_path / "good.gz", good["keygen"]), bad], device=None)


def test_json_lines_need_no_gzip(device, good, tmp_path):
    text = gzip.decompress(write(tmp_path / "cases.gz", *good.values()).read_bytes()).decode()
    (tmp_path / "saved").write_text(f"\n{text}\n\n", encoding="utf-8-sig", newline="\r\n")
    assert kat.run([tmp_path / "saved"], device).json()["passed"] == 4


def test_signing_case_that_is_called_invalid_is_held_to_that(device, good, tmp_path):
    report = kat.run([write(tmp_path / "cases.gz", {**good["sign"], "valid": False})], device)
    assert not report and "an invalid signature was accepted" in report.text()


def test_files_past_a_limit_are_refused(tmp_path):
    (tmp_path / "bomb").write_bytes(gzip.compress(bytes(1 << 20)) * 10_000)
    (tmp_path / "lines").write_bytes(b"{}\n" * (vector_files.MAX_LINES + 1))
    for path, limit in (("bomb", "64 MiB"), ("/dev/zero", "64 MiB"), ("lines", "1,000,000 lines")):
        with pytest.raises(InputError, match=f"over {limit}, the limit"):
            kat.Suite([tmp_path / path])


def test_nothing_in_a_file_or_its_name_steers_the_terminal(device, good, tmp_path):
    evil = "\x1b[2J\x9b\n9 passed"
    bad = {**good["verify"], "valid": False, "id": evil, "reason": evil}
    texts = [kat.run([write(tmp_path / evil, bad, {"params": evil})], device).text()]
    for case in ({"params": evil}, {"id": evil}):
        with pytest.raises(InputError) as refusal:
            kat.run([write(tmp_path / evil, case)], device)
        texts.append(str(refusal.value))
    for text in texts:
        assert r"\x1b[2J\x9b\n9 passed" in text
        assert text.replace("\n", "").isprintable() and "\n9 passed" not in text


def test_wrong_types_are_named():
    with pytest.raises(TypeError, match="paths must be a list"):
        kat.Suite("cases.gz")
    with pytest.raises(TypeError, match="max_iterations must be a number"):
        kat.Suite(["cases.gz"], "100")
