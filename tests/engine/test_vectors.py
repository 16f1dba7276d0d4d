"""The public known answers: a seeded sample of each file, or all with --all-vectors."""

import gzip
import json
import random
from collections import defaultdict

import pytest

from signet import InputError
from signet.device import prehash
from signet.measure.known_answers import kat
from signet.measure.known_answers import vectors as vector_files
from signet.spec import presets

# How many cases of each file a full build must run, and how many of each kind a sample takes.
FILES = {
    "mldsa-acvp-keygen": (75, 5),
    "mldsa-acvp-siggen": (360, 1),
    "mldsa-acvp-sigver": (180, 180),
    "mldsa-acvp-sigver-2024": (45, 45),
    "mldsa-acvp-rejection": (27, 1),
    "mldsa-benchmark": (449, 3),
    "mldsa-edge": (65, 65),
    "mldsa-accumulated": (3, 1),
    "dilithium-r31-kat": (300, 4),
}


def sample(path, each):
    """Take some cases of each level, interface and pre-hash, and of each family of ids."""
    kinds = defaultdict(list)
    for case in vector_files.read(path):
        fields = case.fields
        family = case.name.rstrip("0123456789")
        if "iterations" in fields:
            if fields["iterations"] == kat.DEFAULT_MAX_ITERATIONS:
                kinds["accumulated"].append(fields)
        else:
            kinds[fields.get("hash") or (fields["params"], fields.get("interface"), family)].append(
                fields
            )
    draw = random.Random(204)
    return [case for kind in kinds.values() for case in draw.sample(kind, min(each, len(kind)))]


def runs_on(build, case):
    """Every preset verifies, so only a case without a signature needs more."""
    in_build = case["params"] in map(str, build.algorithms)
    return in_build and ("sig" in case or "keygen" in build.operations)


@pytest.mark.also_full
@pytest.mark.every_preset(sample=True)
@pytest.mark.parametrize("name", FILES)
def test_known_answers(request, build, device, vectors, tmp_path, name):
    path = vectors / f"{name}.jsonl.gz"
    total, each = FILES[name]
    option = request.config.getoption
    if option("--all-vectors") and (build == presets.COMPACT or option("--builds") == "all"):
        cases = [case.fields for case in vector_files.read(path)]
        limit = kat.DEFAULT_MAX_ITERATIONS
        cases = [case for case in cases if case.get("iterations", 0) <= limit]
        assert len(cases) == total
    else:
        cases = sample(path, each)
        path = tmp_path / path.name
        path.write_bytes(gzip.compress("\n".join(map(json.dumps, cases)).encode()))

    if expected := sum(runs_on(build, case) for case in cases):
        report = kat.run([path], device)
        assert report.ok, report.text()
        assert report.json()["passed"] == expected
    else:
        with pytest.raises(InputError, match=f"no case can be run: {build.name} has no"):
            kat.run([path], device)


def test_sample_has_nists_answer_for_every_prehash(vectors):
    cases = sample(vectors / "mldsa-acvp-siggen.jsonl.gz", FILES["mldsa-acvp-siggen"][1])
    assert {prehash.lookup(case["hash"]) for case in cases if "hash" in case} == {
        *prehash.PREHASHES
    }


def test_no_file_is_left_out(vectors):
    paths = [*vectors.glob("mldsa-*.jsonl.gz"), *vectors.glob("dilithium-*.jsonl.gz")]
    assert {path.name.removesuffix(".jsonl.gz") for path in paths} == set(FILES)
