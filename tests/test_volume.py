"""A sample of `make volume`, and that it notices a wrong answer."""

from assurance.volume import digests, operations
from signet import presets, protocol
from signet.sim import build

AMONG = (presets.COMPACT, presets.FALCON_TINY)


def test_random_operations_match_the_libraries():
    tally = operations.run(1, range(10), AMONG)
    assert tally.mismatches == []
    assert tally.counts.total() == 100
    assert len({trial for _, _, trial in tally.counts}) == 6


def test_a_host_that_drops_the_message_gives_mismatches(monkeypatch):
    monkeypatch.setattr(protocol, "_pieces", lambda message: iter([]))
    assert operations.run(1, range(2), AMONG).mismatches


def test_digest_over_several_batches_is_the_published_one(vectors):
    library = build.library(digests.PRESET, build.Variant())
    assert digests.digest(library, "ML-DSA-44", 100) == digests.published(vectors, 100)["ML-DSA-44"]
