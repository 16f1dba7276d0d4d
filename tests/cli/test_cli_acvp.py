"""`signet acvp` gives NIST's expected results for NIST's prompts."""

import gzip
import json

import pytest

from tests.command_line import refuse, succeed
from verification.support import reference
from verification.support.reference import ML_DSA_44, SEED

HEADER = {"vsId": 7, "algorithm": "ML-DSA", "mode": "keyGen", "revision": "FIPS204"}


def prompt(folder, *sets, seed=SEED):
    groups = [
        {"tgId": n, "parameterSet": name, "tests": [{"tcId": n, "seed": seed.hex()}]}
        for n, name in enumerate(sets, 1)
    ]
    text = json.dumps([{"acvVersion": "1.0"}, {**HEADER, "testGroups": groups}], indent=1)
    (folder / "prompt.json").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    return "acvp prompt.json --out response.json"


@pytest.mark.parametrize(
    "name", ["keyGen-FIPS204", "sigGen-FIPS204", "sigGen-FIPS204-tr1", "sigVer-FIPS204"]
)
def test_nists_prompts(tmp_path, vectors, name):
    folder = vectors / "acvp" / f"ML-DSA-{name}"
    assert not succeed(tmp_path, "acvp --out response.json", folder / "prompt.json.gz").err
    expected = json.loads(gzip.decompress((folder / "expectedResults.json.gz").read_bytes()))
    assert json.loads((tmp_path / "response.json").read_text()) == expected


def test_response_keeps_the_protocols_wrapper(tmp_path):
    succeed(tmp_path, prompt(tmp_path, "ML-DSA-44"))
    pk, sk = (each.hex().upper() for each in reference.keys(ML_DSA_44))
    groups = [{"tgId": 1, "tests": [{"tcId": 1, "pk": pk, "sk": sk}]}]
    expected = [{"acvVersion": "1.0"}, {**HEADER, "testGroups": groups}]
    assert json.loads((tmp_path / "response.json").read_text()) == expected
    refuse(tmp_path, "acvp response.json --out again.json", cause="is not the prompt")


def test_groups_that_cannot_be_answered_are_named(tmp_path):
    command = prompt(tmp_path, "ML-DSA-44", "ML-DSA-99", "ML-DSA-65")
    refuse(tmp_path, command, cause="tgId 2: there is no 'ML-DSA-99'")
    refuse(tmp_path, f"{command} --preset verify-tiny", cause="tgId 1, 3: verify-tiny has no key")
    refuse(tmp_path, prompt(tmp_path, "ML-DSA-44", seed=b"x"), cause="tcId 1: the seed must be 32")


def test_registration_has_what_the_build_has(tmp_path):
    def modes(preset):
        printed = succeed(tmp_path, f"acvp --capabilities --preset {preset}").out
        return [each["mode"] for each in json.loads(printed)[1]["algorithms"]]

    assert (modes("tiny"), modes("verify-nano")) == (["keyGen", "sigGen", "sigVer"], ["sigVer"])
    refuse(tmp_path, "acvp --capabilities --preset falcon-tiny", cause="has no ML-DSA")
