"""Numbers as people type them. The page reads its fields by these same patterns."""

import re
from typing import NamedTuple

from signet.spec.errors import InputError

NUMBER = r"(?:[1-9]\d{0,2}(?:[,_]\d{3})+|\d+)(?:\.\d+)?k?"
MALFORMED = "must be a number of 0 or more, such as 0.125, 14000 or 14k, not {text}"
AMBIGUOUS = "{text} could mean {grouped} or {decimal}: write the one that you mean"
OUT_OF_RANGE = "must be from {least} to {most}, not {text}"

MAX_LIMIT = 10**12
MIN_MHZ, MAX_MHZ = 0.001, 100_000

# Much of the world writes 1,125 for 1.125, and 14.000 for 14,000.
_COMMA, _POINT = r"\d{1,3},(?!000)\d{3}", r"[1-9]\d{0,2}\.\d{3}"
_IN_A_COUNT, _IN_A_FRACTION = f"{_COMMA}k|{_POINT}", f"{_COMMA}k?"


class Field(NamedTuple):
    ambiguous: str  # the spellings that have two likely meanings
    least: float = 0
    most: float = MAX_LIMIT


FIELDS = {
    **dict.fromkeys(("cycles", "lut", "ff", "dsp"), Field(_IN_A_COUNT)),
    **dict.fromkeys(("us", "bram"), Field(_IN_A_FRACTION)),
    "mhz": Field(_IN_A_FRACTION, MIN_MHZ, MAX_MHZ),
}


def parse(figure: str, text: str) -> float:
    field, plain = FIELDS[figure], text.strip().lower()
    if re.fullmatch(field.ambiguous, plain):
        whole, part, k = re.split(r"[,.](\d{3})", plain)
        grouped, decimal = f"{int(whole + part)}{k}", f"{float(f'{whole}.{part}'):g}{k}"
        raise InputError(AMBIGUOUS.format(text=repr(text), grouped=grouped, decimal=decimal))
    if not re.fullmatch(NUMBER, plain):
        raise InputError(MALFORMED.format(text=repr(text)))
    value = float(re.sub("[,_]", "", plain).replace("k", "e3"))
    if not field.least <= value <= field.most:
        raise InputError(OUT_OF_RANGE.format(text=repr(text), **field._asdict()))
    return value
