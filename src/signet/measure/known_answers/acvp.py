"""Reads NIST's ACVP files for ML-DSA: prompts, expected results, and the two combined."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from signet import files
from signet.measure.known_answers.vectors import Case
from signet.spec.algorithms import RND_BYTES
from signet.spec.errors import InputError

#: The fields of a response in each mode, and their names in a case.
ANSWERS = {
    "keyGen": {"pk": "pk", "sk": "sk"},
    "sigGen": {"signature": "sig"},
    "sigVer": {"testPassed": "valid"},
}
_IDENTITY = ("vsId", "algorithm", "mode", "revision")


@dataclass(frozen=True)
class VectorSet:
    path: Path
    #: Everything but the groups.
    header: dict[str, Any]
    #: By tgId and tcId. Each has ACVP's own fields, with those of its group.
    tests: dict[tuple[int, int], Case]
    #: What comes before it, if it is in an array.
    preamble: list[Any] | None = None

    @property
    def has_questions(self) -> bool:
        return any("parameterSet" in test for test in self.tests.values())

    @property
    def has_answers(self) -> bool:
        answers = ANSWERS[self.mode] if self.has_questions else None
        return not answers or any(key in test for test in self.tests.values() for key in answers)

    @property
    def mode(self) -> str:
        algorithm, mode = self.header.get("algorithm"), self.header.get("mode")
        if algorithm != "ML-DSA" or str(mode) not in ANSWERS:
            raise InputError(
                f"{files.quote(self.path)} is for {algorithm!r} in mode {mode!r}: "
                f"only ML-DSA's {', '.join(ANSWERS)} can be run"
            )
        return str(mode)

    def matches(self, other: "VectorSet") -> bool:
        """Whether both name the same set. A response may leave out all but vsId."""
        shared = [key for key in _IDENTITY if key in self.header and key in other.header]
        return all(self.header[key] == other.header[key] for key in shared)

    def repeats(self, other: "VectorSet") -> bool:
        """Whether this has every field of every test of the other."""
        return all(
            key in self.tests and test.fields.items() <= self.tests[key].fields.items()
            for key, test in other.tests.items()
        )


def is_acvp(text: str) -> bool:
    return '"testGroups"' in text


def parse(path: Path, text: str) -> list[VectorSet]:
    """The protocol wraps a set in an array, after an object that gives its version."""
    try:
        content = json.loads(text)
        if not isinstance(content, list):
            return [_vector_set(path, content)]
        start = int(len(content) > 1 and "testGroups" not in content[0])
        return [
            replace(_vector_set(path, each), preamble=content[:start]) for each in content[start:]
        ]
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{files.quote(path)} is not a whole file of JSON: {error}") from None
    except (KeyError, TypeError):
        raise InputError(
            f"{files.quote(path)} is not laid out as ACVP's files are: "
            "'testGroups', each with a 'tgId' and 'tests', and each test with a 'tcId'"
        ) from None


def _vector_set(path: Path, content: Any) -> VectorSet:
    tests = {}
    for group in content["testGroups"]:
        for test in group["tests"]:
            case = Case(path, 0, {**group, **test, "id": f"tcId {test['tcId']}"})
            del case.fields["tests"]
            key = case.value("tgId", int), case.value("tcId", int)
            if key in tests:
                raise case.error("its group has two tests of this number")
            tests[key] = case
    if not tests:
        raise InputError(f"{files.quote(path)} has no case that can be run: it has no tests")
    return VectorSet(path, {key: content[key] for key in content if key != "testGroups"}, tests)


def question(mode: str, test: Case) -> Case:
    """Return a test's inputs as a case, with none of its answers."""
    fields = {"id": test.name, "params": test.value("parameterSet", str)}
    if mode == "keyGen":
        return replace(test, fields=fields | _bytes(test, seed="seed"))
    fields |= _message(test)
    if mode == "sigVer":
        fields |= _bytes(test, pk="pk", sig="signature")
        return replace(test, fields=fields | {"reason": test.value("reason", str, "")})
    fields |= _bytes(test, sk="seed" if test.value("keyFormat", str, "") == "seed" else "sk")
    if test.value("deterministic", bool):
        return replace(test, fields=fields | {"rnd": bytes(RND_BYTES).hex()})
    return replace(test, fields=fields | _bytes(test, rnd="rnd"))


def _message(test: Case) -> dict[str, str]:
    # The sets of 2024 name no interface, and have only the internal one.
    interface = test.value("signatureInterface", str, "internal")
    if interface == "internal":
        if test.value("externalMu", bool, default=False):
            return {"interface": "mu", **_bytes(test, mu="mu")}
        return {"interface": "internal", **_bytes(test, msg="message")}
    fields = {"ctx": test.data("context", b"").hex(), **_bytes(test, msg="message")}
    match interface, test.value("preHash", str, ""):
        case "external", "pure":
            return {"interface": "pure", **fields}
        case "external", "preHash":
            return {"interface": "prehash", "hash": test.value("hashAlg", str), **fields}
        case unknown:
            raise test.error(f"unknown signatureInterface or preHash: {unknown}")


def _bytes(test: Case, **names: str) -> dict[str, str]:
    return {ours: test.data(theirs).hex() for ours, theirs in names.items()}


def cases(prompt: VectorSet, results: VectorSet) -> list[Case]:
    """Join each question with its answer. A combined file is both arguments."""
    for one, other in ((prompt, results), (results, prompt)):
        for key, test in one.tests.items():
            if key not in other.tests:
                raise test.error(f"{files.quote(other.path)} has no such test in group {key[0]}")
    joined = []
    for key, test in prompt.tests.items():
        case, result = question(prompt.mode, test), results.tests[key]
        for theirs, ours in ANSWERS[prompt.mode].items():
            is_verdict = ours == "valid"
            answer = result.value(theirs, bool) if is_verdict else result.data(theirs).hex()
            case.fields[ours] = answer
        if prompt.mode == "sigGen" and "pk" in test:
            case.fields.update(_bytes(test, pk="pk"))
        joined.append(case)
    return joined
