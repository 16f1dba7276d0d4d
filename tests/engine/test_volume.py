"""A sample of `make volume`, and that it notices a wrong answer."""

from signet.device import protocol
from signet.flow import builder
from signet.spec import presets
from verification.volume import digests, operations

AMONG = (presets.COMPACT, presets.FALCON_TINY)


def test_random_operations_match_the_libraries():
    tally = operations.run(1, range(10), AMONG)
    assert tally.mismatches == []
    assert tally.counts.total() == 100
    assert len({trial for _, _, trial in tally.counts}) == 6


def test_a_host_that_drops_the_message_gives_mismatches(monkeypatch):
    monkeypatch.setattr(protocol, "pieces", lambda message: iter([]))
    assert operations.run(1, range(2), AMONG).mismatches


def test_digest_over_several_batches_is_the_published_one(vectors):
    library = builder.library(digests.PRESET, builder.Variant())
    assert digests.digest(library, "ML-DSA-44", 100) == digests.published(vectors, 100)["ML-DSA-44"]
