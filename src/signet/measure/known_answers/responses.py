"""Answers NIST's ACVP prompts on a device, and says what a build can be tested for."""

import json
import warnings
from itertools import groupby
from pathlib import Path
from typing import Any

from tqdm import tqdm

from signet import files
from signet.device import Device, capabilities, prehash
from signet.measure.known_answers import acvp, cases, vectors
from signet.measure.known_answers.vectors import Case, CaseError
from signet.spec.algorithms import MAX_CONTEXT_BYTES, ML_DSA
from signet.spec.errors import InputError, WeakPrehashWarning
from signet.spec.ports import Op
from signet.spec.presets import Preset

_OPS = {"keyGen": Op.KEYGEN, "sigGen": Op.SIGN, "sigVer": Op.VERIFY}
_LEVELS = {alg.name: alg for alg in ML_DSA}
_PROTOCOL = {"acvVersion": "1.0"}
_LONGEST_MESSAGE_BITS = 65_536  # that ACVP asks for


class Prompt:
    """Every test is read before the first is run."""

    def __init__(self, path: Path) -> None:
        sets = acvp.parse(path, vectors.read_text(path))
        if len(sets) != 1 or not sets[0].has_questions:
            raise InputError(f"{files.quote(path)} is not the prompt of one vector set")
        self._set = sets[0]
        self.mode = self._set.mode
        self.questions = {key: acvp.question(self.mode, t) for key, t in self._set.tests.items()}

    def require(self, build: Preset) -> None:
        """Refuse a build that cannot do every group, and name those groups."""
        lacking: dict[str, dict[int, None]] = {}
        for (group, _), question in self.questions.items():
            name = question.value("params", str)
            alg = _LEVELS.get(name)
            lack = (
                capabilities.lack(build, _OPS[self.mode], alg) if alg else f"there is no {name!r}"
            )
            if lack:
                lacking.setdefault(lack, {})[group] = None
        if lacking:
            named = (f"tgId {', '.join(map(str, ids))}: {why}" for why, ids in lacking.items())
            raise InputError(f"these groups cannot be answered: {'; '.join(named)}")

    def respond(self, device: Device) -> bytes:
        self.require(device.preset)
        progress = tqdm(self.questions.items(), unit="test", disable=None, delay=0.5, leave=False)
        # NIST tests every pre-hash at every level.
        with warnings.catch_warnings(action="ignore", category=WeakPrehashWarning):
            groups = [
                {"tgId": group, "tests": [self._answer(device, key[1], q) for key, q in tests]}
                for group, tests in groupby(progress, lambda item: item[0][0])
            ]
        response = {**self._set.header, "testGroups": groups}
        # The protocol's version comes first, if it did in the prompt.
        preamble = self._set.preamble
        whole = response if preamble is None else [*preamble, response]
        return json.dumps(whole, indent=2).encode() + b"\n"

    def _answer(self, device: Device, number: int, case: Case) -> dict[str, Any]:
        alg = case.value("params", str)
        try:
            if self.mode == "sigVer":
                return {"tcId": number, "testPassed": cases.verify(case, device, alg)}
            if self.mode == "sigGen":
                return {"tcId": number, "signature": cases.sign(case, device, alg).hex().upper()}
            pk, sk = device.keygen(alg, case.data("seed"))
            return {"tcId": number, "pk": pk.hex().upper(), "sk": sk.hex().upper()}
        except CaseError:
            raise
        except InputError as error:
            raise case.error(str(error)) from error


def registration(build: Preset) -> list[dict[str, Any]]:
    """What a laboratory sends to open a test session."""

    def bits(least: int, most: int) -> list[dict[str, int]]:
        return [{"min": least, "max": most, "increment": 8}]

    inputs = {
        "parameterSets": list(_LEVELS),
        "messageLength": bits(8, _LONGEST_MESSAGE_BITS),
        "hashAlgs": [each.name for each in prehash.PREHASHES],
        "contextLength": bits(0, 8 * MAX_CONTEXT_BYTES),
    }
    interfaces = {
        "capabilities": [inputs],
        "signatureInterfaces": ["external", "internal"],
        "preHash": ["pure", "preHash"],
        "externalMu": [False, True],
    }
    signing = {"deterministic": [False, True], "keyFormats": ["expanded", "seed"]}
    modes: dict[str, dict[str, object]] = {
        "keyGen": {"revision": "FIPS204", "parameterSets": list(_LEVELS)},
        "sigGen": {"revision": "FIPS204-tr1", **interfaces, **signing},
        "sigVer": {"revision": "FIPS204", **interfaces},
    }
    built = [mode for mode, op in _OPS.items() if not capabilities.lack(build, op, ML_DSA[0])]
    if not built:
        raise InputError(f"{build.name} has no ML-DSA, which is all that ACVP tests of Signet")
    algorithms = [{"algorithm": "ML-DSA", "mode": mode, **modes[mode]} for mode in built]
    return [_PROTOCOL, {"isSample": False, "algorithms": algorithms}]
