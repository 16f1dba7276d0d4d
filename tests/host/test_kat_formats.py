"""`signet kat` on NIST's own formats: ACVP's JSON and .rsp files."""

import gzip
import hashlib
import json
import re
import warnings
from itertools import compress
from pathlib import Path

import pytest
from dilithium_py.drbg.aes256_ctr_drbg import AES256_CTR_DRBG

from signet import Device
from signet.measure.known_answers import kat
from signet.measure.known_answers import vectors as vector_files
from tests.command_line import refuse, run, succeed
from verification.support import reference
from verification.support.reference import DILITHIUM2, ML_DSA_44, SEED, flip

SCHEME = reference.scheme(ML_DSA_44)
PK, SK = reference.keys(ML_DSA_44)
MSG, CONTEXT, RND = b"message", b"context", bytes(range(1, 33))
PURE = b"\0\7" + CONTEXT + MSG
# SHA2-224 is weaker than every level.
HASHED = b"\1\7" + CONTEXT + bytes.fromhex("0609608648016503040204")
ANSWERS = {"keyGen": ("pk", "sk"), "sigGen": ("signature",), "sigVer": ("testPassed",)}


def sign(message, rnd=bytes(32), sk=SK):
    return SCHEME._sign_internal(sk, message, rnd)


def groups(mode):
    """Each is a group's fields and its one test, with what only the combined file has."""
    pure = {"signatureInterface": "external", "preHash": "pure"}
    message = {"message": MSG, "context": CONTEXT, "hashAlg": "none"}
    if mode == "keyGen":
        return [({}, {"seed": SEED, "pk": PK, "sk": SK})]
    if mode == "sigVer":
        good = {**message, "pk": PK, "sk": SK, "signature": sign(PURE), "testPassed": True}
        old = {"message": MSG, "signature": sign(MSG), "testPassed": True}
        return [
            (pure, good),
            (pure, {**good, "message": b"", "testPassed": False}),
            ({"pk": PK}, old),
        ]
    hashed = sign(HASHED + hashlib.sha224(MSG).digest())
    return [
        (
            {**pure, "deterministic": False, "keyFormat": "seed"},
            {**message, "seed": SEED, "rnd": RND, "signature": sign(PURE, RND)},
        ),
        (
            {**pure, "deterministic": True, "preHash": "preHash"},
            {**message, "sk": SK, "pk": PK, "hashAlg": "SHA2-224", "signature": hashed},
        ),
    ]


def acvp(mode, part="combined"):
    content = {"vsId": 42, "algorithm": "ML-DSA", "mode": mode, "testGroups": []}
    for number, (group, test) in enumerate(groups(mode), 1):
        group = {} if part == "results" else {**group, "parameterSet": "ML-DSA-44"}
        wanted = {"prompt": set(test) - set(ANSWERS[mode]), "results": ANSWERS[mode]}
        test = {"tcId": number, **{key: test[key] for key in wanted.get(part, test)}}
        content["testGroups"].append({"tgId": number, **group, "tests": [test]})
    return content


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content, indent=2, default=lambda data: data.hex().upper()))
    return path


def pair(folder, mode):
    names = {"prompt": "prompt.json", "results": "expectedResults.json"}
    return [save(folder / name, acvp(mode, part)) for part, name in names.items()]


@pytest.mark.parametrize("mode", ANSWERS)
def test_acvp_in_every_arrangement(device, tmp_path, mode):
    prompt, results = pair(tmp_path, mode)
    combined = save(tmp_path / "other" / "internalProjection.json", acvp(mode))
    wrapped = [
        save(tmp_path / "other" / name, [{"acvVersion": "1.0"}, acvp(mode, part)])
        for name, part in (("answers", "results"), ("questions", "prompt"))
    ]
    for paths in ([prompt, results], wrapped, [prompt], [results], [combined], [prompt, combined]):
        with warnings.catch_warnings(action="error"):
            report = kat.run(paths, device)
        assert report.text().endswith(f"\n{len(groups(mode))} passed, 0 failed, 0 skipped")


@pytest.mark.parametrize("mode", ANSWERS)
def test_acvp_wrong_answer_fails(tmp_path, mode):
    prompt, _ = pair(tmp_path, mode)
    wrong = acvp(mode, "results")
    test, key = wrong["testGroups"][0]["tests"][0], ANSWERS[mode][0]
    test[key] = mode != "sigVer" and flip(test[key], 0)
    # The results that are named count, not those that lie beside the prompt.
    result = run(tmp_path, "kat", prompt, save(tmp_path / "response.json", wrong))
    assert result.status == 1 and "FAILED tcId 1 in response.json" in result.out


def test_acvp_sets_with_one_id_are_paired_by_folder(device, tmp_path):
    paths = [*pair(tmp_path / "a", "keyGen"), *pair(tmp_path / "b", "keyGen")]
    assert "b/expectedResults.json" in kat.run(sorted(paths, key=lambda p: p.name), device).text()


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("results", lambda c: c.update(vsId=43), "without the expected results of the same vsId"),
        ("results", lambda c: c["testGroups"].pop(), "tcId 3: expectedResults.json has no such"),
        ("prompt", lambda c: c["testGroups"].pop(), "tcId 3: prompt.json has no such test"),
        ("results", lambda c: c["testGroups"].extend(c["testGroups"][:1]), "two tests"),
        ("results", lambda c: c["testGroups"][0]["tests"][0].update(testPassed="no"), "type bool"),
        ("prompt", lambda c: c["testGroups"].clear(), "no case that can be run"),
        ("prompt", lambda c: c["testGroups"].append(1), "not laid out as ACVP's"),
        ("prompt", lambda c: c["testGroups"][0].update(preHash="x"), "unknown signatureInterface"),
        ("prompt", lambda c: c.update(algorithm="ML-KEM\x1b"), r"is for 'ML-KEM\x1b'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_acvp_that_cannot_be_checked_is_refused(tmp_path, part, change, cause):
    paths = dict(zip(("prompt", "results"), pair(tmp_path, "sigVer"), strict=True))
    change(content := acvp("sigVer", part))
    save(paths[part], content)
    refuse(tmp_path, "kat prompt.json", cause=cause)


def test_acvp_half_or_cut_off_is_refused(tmp_path):
    save(tmp_path / "a" / "prompt.json", acvp("sigVer", "prompt"))
    save(tmp_path / "b" / "expectedResults.json", acvp("sigVer", "results"))
    (tmp_path / "cut").write_text((tmp_path / "a" / "prompt.json").read_text()[:-9])
    refuse(tmp_path, "kat a/prompt.json", cause="beside this one as expectedResults.json")
    refuse(tmp_path, "kat b/expectedResults.json", cause="without the prompt")
    refuse(tmp_path, "kat cut", cause="not a whole file of JSON")


def test_nists_acvp_files(request, device, vectors, tmp_path):
    """Without --all-vectors, signing is left to the groups of ML-DSA-44."""
    paths = sorted((vectors / "acvp").glob("*/prompt.json.gz"))
    if not request.config.getoption("--all-vectors"):
        for at, path in enumerate(paths):
            prompt, results = (
                json.loads(gzip.decompress(path.with_name(name).read_bytes()))
                for name in (path.name, "expectedResults.json.gz")
            )
            keep = [each["parameterSet"] == "ML-DSA-44" for each in prompt["testGroups"]]
            for content in (prompt, results):
                content["testGroups"] = [*compress(content["testGroups"], keep)]
            paths[at] = save(tmp_path / str(at) / "prompt.json", prompt)
            save(tmp_path / str(at) / "expectedResults.json", results)
    total = 174 if request.config.getoption("--all-vectors") else 58
    assert kat.run(paths, device).text().endswith(f"\n{total} passed, 0 failed, 0 skipped")


def record(msg, sm, count=0, **fields):
    fields = {"count": count, "mlen": len(msg), "msg": msg, **fields, "smlen": len(sm), "sm": sm}
    shown = {k: v.hex().upper() if isinstance(v, bytes) else v for k, v in fields.items()}
    return "".join(f"{name} = {value}\n" for name, value in shown.items())


def generated(alg, *, hedged=False):
    """As PQCgenKAT_sign makes a case, with dilithium-py's generator."""
    seed = bytes(range(48))
    draw = AES256_CTR_DRBG(seed).random_bytes
    pk, sk = reference.keys(alg, draw(32))
    if alg.round3:
        sig = reference.scheme(alg).sign(sk, MSG)
    else:
        sig = sign(b"\0\0" + MSG, draw(32) if hedged else bytes(32), sk)
    return "# Dilithium2\n\n" + record(MSG, sig + MSG, seed=seed, pk=pk, sk=sk)


def with_xi(message, **fields):
    sig = sign(message, fields.get("rng", bytes(32)))
    return record(MSG, sig + MSG, xi=SEED, seed=bytes(48), pk=PK, sk=SK, **fields)


SHA256 = b"\1\7" + CONTEXT + bytes.fromhex("0609608648016503040201") + hashlib.sha256(MSG).digest()
RSP = {
    "round-3.1": lambda: generated(DILITHIUM2),
    "deterministic": lambda: generated(ML_DSA_44),
    "hedged": lambda: generated(ML_DSA_44, hedged=True),
    "raw": lambda: with_xi(MSG),
    "pure": lambda: with_xi(PURE, rng=RND, ctx=CONTEXT),
    "hashed": lambda: with_xi(SHA256, rng=RND, ctx=CONTEXT),
}


@pytest.mark.parametrize("kind", RSP)
def test_rsp_passes_and_a_changed_key_or_signature_fails(device, tmp_path, kind):
    text = RSP[kind]()
    changed = [
        re.sub(rf"(?m)(?<=^{name} = ).", lambda digit: "01"[digit[0] == "0"], text)
        for name in ("sm", "sk")
    ]
    (tmp_path / "kat.rsp").write_text("".join([text, *changed]), "utf-8-sig", newline="\r\n")
    (result,) = kat.run([tmp_path / "kat.rsp"], device).files
    assert result.passed == 1
    assert result.failures == [
        ("count 0", "the signature differs"),
        ("count 0", "the private key differs"),
    ]


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"(?m)^(pk|sk|sm|smlen) = .*", r"\1 =", "as in a .req file"),
        (r"..\n$", "", "but 'smlen' is '2427'"),
        (r"sm = .*\n", "", "line 3: 'sm' is missing"),
        (r"msg = ..", "msg = 00", "not a Dilithium2 signature followed by 'msg'"),
        (r"sk = ..", "sk = ", "no build has an algorithm with keys of 1,312 and 2,527 bytes"),
        (r"seed = ..", "seed = ", "'seed' has 47 bytes"),
        (r"\n$", "\nmsg = 00", "a second 'msg'"),
        (r"\n$", "\n\x1bjunk", r"'\x1bjunk' is neither"),
        ("Dilithium2", "Dilithium2-AES", "AES variants"),
    ],
)
def test_damaged_rsp_is_refused(tmp_path, pattern, replacement, cause):
    (tmp_path / "kat.rsp").write_text(re.sub(pattern, replacement, generated(DILITHIUM2)))
    refuse(tmp_path, "kat kat.rsp", cause=cause)


@pytest.mark.parametrize(
    ("name", "preset"),
    [
        ("vectors/dilithium-r31-kat", "compact"),
        ("vectors/falcon-r3-kat", "falcon-tiny"),
        ("specs/qtesla-I", "full"),
    ],
)
def test_published_cases_in_nists_layout(vectors, tmp_path, name, preset):
    """NIST's program draws each case's seed and message from one generator."""
    draw = AES256_CTR_DRBG(bytes(range(48))).random_bytes
    records = []
    for count, case in enumerate(vector_files.read(vectors.parent / f"{name}.jsonl.gz")[:2]):
        seed, msg = draw(48), draw(33 * (count + 1))
        sm = case.data("sm", case.data("sig") + msg)
        keys = {"pk": case.data("pk"), "sk": case.data("sk", bytes(1281))}
        records.append(record(msg, sm, count, seed=seed, **keys))
    (tmp_path / "kat.rsp").write_text("\n".join(records))
    with Device.open(preset=preset) as device:
        assert kat.run([tmp_path / "kat.rsp"], device).json()["passed"] == 2


def test_manuals_example_prints_what_is_shown(vectors):
    page = (Path(__file__).parents[2] / "docs" / "known-answers.md").read_text()
    words, shown = re.search(r"```console\n\$ signet (.*?)\n(.*?)```", page, re.DOTALL).groups()
    assert succeed(vectors / "acvp", words).out == shown
