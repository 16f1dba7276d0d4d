"""The generated regions of the C driver and the firmware."""

from collections.abc import Iterator
from itertools import takewhile

from signet.schemes import COMMANDS
from signet.spec import algorithms
from signet.spec.algorithms import ALGORITHMS, FALCON, ML_DSA_FAMILY, Algorithm
from signet.spec.ports import Op, Status
from tools.generate.rtl import Writer


def _name(alg: Algorithm) -> str:
    return f"SIGNET_{alg.name.upper().replace('-', '_')}"


def results(*_: str) -> Iterator[str]:
    for status in (each for each in Status if each > Status.OK):
        name = "UNSUPPORTED" if status is Status.BAD_COMMAND else status.name
        yield f"SIGNET_ERR_{name} = {-status}, /* {status.meaning} */"


def codes(*_: str) -> Iterator[str]:
    yield ",\n".join(f"{_name(alg)} = {alg.code}" for alg in ALGORITHMS)


def lengths(*_: str) -> Iterator[str]:
    for name in ("SEED", "SHARED_SEED", "RND", "RHO", "MU", "MAX_CONTEXT"):
        yield f"#define SIGNET_{name}_BYTES {getattr(algorithms, f'{name}_BYTES')}"
    for name in ("public_key", "private_key", "signature"):
        longest = max(getattr(alg, f"{name}_bytes") for alg in ML_DSA_FAMILY)
        yield f"#define SIGNET_MAX_{name.upper()}_BYTES {longest}"


def _by_code(rows: dict[int, str], otherwise: str) -> Iterator[str]:
    """The driver also compiles as C++, which has no designated initializers for arrays."""
    return (f"{rows.get(code, otherwise)}," for code in range(max(rows) + 1))


def sizes(*_: str) -> Iterator[str]:
    rows = {alg.code: f"{{{alg.public_key_bytes}, 0, 0}}" for alg in FALCON}
    for alg in ML_DSA_FAMILY:
        lengths = alg.public_key_bytes, alg.private_key_bytes, alg.signature_bytes
        rows[alg.code] = f"{{{', '.join(map(str, lengths))}}}"
    return _by_code(rows, "{0, 0, 0}")


def key_pairs(*_: str) -> Iterator[str]:
    for alg in ML_DSA_FAMILY:
        yield f"static const signet_segment_t key_pair_{alg.code}[] = {{"
        for part in COMMANDS[Op.KEYGEN, alg.code].gives:
            yield f"    {{{part.size}, {part.places.get('pk', -1)}, {part.places.get('sk', -1)}}},"
        yield "    {0, 0, 0},\n};"
    yield "static const signet_segment_t *const key_pairs[] = {"
    yield from _by_code({alg.code: f"    key_pair_{alg.code}" for alg in ML_DSA_FAMILY}, "    NULL")
    yield "};"


def shared_keys(*_: str) -> Iterator[str]:
    yield from (
        f"{{{algorithms.SHARED_CODES[alg]}, {alg.second_share_bytes}}},"
        for alg in algorithms.ML_DSA
    )


def signature_offsets(*_: str) -> Iterator[str]:
    for alg in ALGORITHMS:
        layout = COMMANDS[Op.VERIFY, alg.code].takes
        before = takewhile(lambda part: "sig" not in part.places, layout)
        if (Op.SIGN, alg.code) in COMMANDS:
            yield f"[{_name(alg)}] = {sum(part.size or 0 for part in before)},"


REGIONS: dict[str, Writer] = {
    "results": results,
    "algorithm codes": codes,
    "lengths": lengths,
    "sizes": sizes,
    "key pairs": key_pairs,
    "shared keys": shared_keys,
    "signature offsets": signature_offsets,
}
