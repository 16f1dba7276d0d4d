"""The public known answers: a seeded sample of each file, or all with --all-vectors."""

import gzip
import json
import random
from collections import defaultdict

import pytest

from signet import kat
from signet import vectors as vector_files

# The number of cases in each file that must run, and how many of each kind a sample takes.
FILES = {
    "mldsa-acvp-keygen": (75, 5),
    "mldsa-acvp-siggen": (360, 1),
    "mldsa-acvp-sigver": (180, 180),
    "mldsa-acvp-sigver-2024": (45, 45),
    "mldsa-acvp-rejection": (27, 1),
    "mldsa-benchmark": (449, 3),
    "mldsa-edge": (65, 65),
    "mldsa-accumulated": (3, 1),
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


@pytest.mark.parametrize("name", FILES)
def test_known_answers(request, device, vectors, tmp_path, name):
    path = vectors / f"{name}.jsonl.gz"
    expected, each = FILES[name]
    if not request.config.getoption("--all-vectors"):
        cases = sample(path, each)
        path, expected = tmp_path / path.name, len(cases)
        path.write_bytes(gzip.compress("\n".join(map(json.dumps, cases)).encode()))
    report = kat.run([path], device)
    assert report.ok, report.text()
    assert report.json()["passed"] == expected


def test_no_file_is_left_out(vectors):
    found = {path.name.removesuffix(".jsonl.gz") for path in vectors.glob("mldsa-*.jsonl.gz")}
    assert found == set(FILES)
