"""Reads known-answer files of every format, and joins ACVP's prompts with their results."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from signet import files
from signet.measure.known_answers import acvp, rsp, vectors
from signet.measure.known_answers.acvp import VectorSet
from signet.measure.known_answers.vectors import Case
from signet.spec.errors import InputError

_PROMPT, _RESULTS = "prompt", "expectedResults"


def read(paths: Iterable[Path]) -> list[tuple[Path, list[Case]]]:
    """Return each file that holds answers, with its cases."""
    contents = [(path, content) for path in paths for content in _read(path)]
    sets = [content for _, content in contents if isinstance(content, VectorSet)]
    prompts = [each for each in sets if not each.has_answers]
    joined, answered = [], []
    for path, content in contents:
        if not isinstance(content, VectorSet):
            joined.append((path, content))
        elif content.has_questions and content.has_answers:
            answered += [prompt for prompt in prompts if content.repeats(prompt)]
            joined.append((path, acvp.cases(content, content)))
        elif content.has_answers:
            answered.append(_partner(content, prompts))
            joined.append((path, acvp.cases(answered[-1], content)))
    for prompt in prompts:
        if prompt not in answered:
            results = _partner(prompt, [])
            joined.append((results.path, acvp.cases(prompt, results)))
    return joined


def _read(path: Path) -> Sequence[VectorSet | list[Case]]:
    text = vectors.read_text(path)
    if acvp.is_acvp(text):
        return acvp.parse(path, text)
    return [rsp.parse(path, text) if rsp.is_rsp(text) else vectors.parse(path, text)]


def _partner(half: VectorSet, given: Sequence[VectorSet]) -> VectorSet:
    """Find the other half of a set among those given, or else beside this one."""
    own, other = (_RESULTS, _PROMPT) if half.has_answers else (_PROMPT, _RESULTS)
    name = half.path.name.removesuffix(".gz")
    name = re.sub(own, other, name, flags=re.I) if own.lower() in name.lower() else f"{other}.json"
    beside = [half.path.with_name(name), half.path.with_name(f"{name}.gz")]

    found = [each for each in given if each.matches(half)]
    if not found and (path := next(filter(Path.is_file, beside), None)):
        found = [
            each
            for each in acvp.parse(path, vectors.read_text(path))
            if each.has_answers != half.has_answers and each.matches(half)
        ]
    # NIST's published sets all have the same vsId, so the folder may have to decide.
    if len(found) > 1:
        found = [each for each in found if each.path in beside] or found
    label = files.quote(half.path)
    if len(found) > 1:
        raise InputError(f"{label} fits {len(found)} sets: give each pair in a command of its own")
    if not found:
        has, lacks = "an ACVP prompt", "expected results"
        if half.has_answers:
            has, lacks = "ACVP results", "prompt"
        raise InputError(
            f"{label} holds {has} without the {lacks} of the same vsId, mode and revision: "
            f"name that file too, or put it beside this one as {files.quote(name)}"
        )
    return found[0]
