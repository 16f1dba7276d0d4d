"""Name constraints, policies and revocation, by pyhanko-certvalidator. Nothing is fetched.

It gets only a way to a root that holds by our own rules, since it stops at its first fault, where
the report lists them all. The device verifies every signature that it asks about.
"""

import logging
import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from asn1crypto import crl, x509
from cryptography.exceptions import InvalidSignature
from pyhanko_certvalidator import ValidationContext, errors, name_trees, policy_decl, validate
from pyhanko_certvalidator.authority import CertTrustAnchor, TrustQualifiers
from pyhanko_certvalidator.path import ValidationPath
from pyhanko_certvalidator.sig_validate import SignatureValidator

from signet import files
from signet.pki.certificates import Certificate
from signet.pki.chain import rules
from signet.pki.chain.report import Link
from signet.pki.chain.signatures import Verify
from signet.pki.revocation import RevocationList
from signet.spec.errors import SignetError

# It would print each way that it tries and drops.
logging.getLogger("pyhanko_certvalidator").addHandler(logging.NullHandler())

_CHECKING = policy_decl.RevocationCheckingRule
# The library always checks dates. From this moment, this tolerance reaches every one.
_ANY_TIME = datetime(5000, 1, 1, tzinfo=UTC), timedelta(days=4998 * 365)


class _Signatures(SignatureValidator):
    def __init__(
        self,
        way: Sequence[Certificate],
        others: Sequence[Certificate | RevocationList],
        verify: Verify,
    ) -> None:
        self._depths = {
            (lower.signed_bytes, way[depth - 1].key_info): depth
            for depth, lower in enumerate(way)
            if depth
        }
        self._others, self._verify = {each.signed_bytes: each for each in others}, verify
        #: How far down the way the library has come, and what else the device found to be valid.
        self.depth, self.links = 1, dict[bytes, Link]()

    def validate_signature(  # type: ignore[override]
        self, signature: bytes, signed_data: bytes, public_key_info: Any, signature_algorithm: Any
    ) -> None:
        key = public_key_info.dump()
        if depth := self._depths.get((signed_data, key)):
            self.depth = max(self.depth, depth)
            return
        outcome = self._verify(signed_data, signature, signature_algorithm.dump(), key)
        if not outcome:
            raise InvalidSignature
        if other := self._others.get(signed_data):
            link = Link(None, scheme=outcome.scheme, cycles=outcome.cycles, other=other)
            self.links[signed_data] = link


def check(
    way: Sequence[Certificate],
    verify: Verify,
    at: datetime | None,
    lists: Sequence[RevocationList],
    untrusted: Sequence[Certificate],
    allowed: Collection[str],
) -> tuple[dict[Certificate, str], list[Link]]:
    """Return the first fault on a way from a root down, and the further signatures that held."""
    import asyncio

    def load(certificate: Certificate) -> x509.Certificate:
        loaded = x509.Certificate.load(certificate.der)
        loaded.critical_extensions.difference_update(allowed)
        return loaded

    async def run() -> None:
        root, *between, end = map(load, way)
        anchor = CertTrustAnchor(root, TrustQualifiers(standard_parameters=_constraints(root)))
        rule = _CHECKING.CRL_REQUIRED if lists else _CHECKING.NO_CHECK
        moment, tolerance = _ANY_TIME if at is None else (at.replace(microsecond=0), timedelta())
        context = ValidationContext(
            trust_roots=[anchor],
            other_certs=[*between, end, *map(load, untrusted)],
            crls=[crl.CertificateList.load(each.der) for each in lists],
            moment=moment,
            time_tolerance=tolerance,
            revinfo_policy=policy_decl.CertRevTrustPolicy(
                policy_decl.RevocationCheckingPolicy(rule, rule)
            ),
            algorithm_usage_policy=policy_decl.AcceptAllAlgorithms(),
            signature_validator=signatures,
        )
        # Given a time, the library would pass a listed certificate until after its entry's date.
        live = replace(context.timing_params.timing_info, point_in_time_validation=False)
        context.timing_params = replace(context.timing_params, timing_info=live)
        await validate.async_validate_path(context, ValidationPath(anchor, between, end))

    signatures = _Signatures(way, [*lists, *untrusted], verify)
    try:
        # The caller's thread may have an event loop of its own.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, run()).result()
    except SignetError:
        raise
    except Exception as error:  # What the library cannot parse or process is not valid either.
        return {way[signatures.depth]: files.printable(_fault(error))}, []
    return {}, list(signatures.links.values())


def _constraints(root: x509.Certificate) -> policy_decl.PKIXValidationParams:
    """A root's own. Those on policies apply at once, even if they say to skip some certificates."""

    def subtrees(kind: str) -> Any:
        names = root.name_constraints_value
        return (
            name_trees.process_general_subtrees(names[kind]) if names and names[kind].native else {}
        )

    policies = root.policy_constraints_value.native if root.policy_constraints_value else {}
    return policy_decl.PKIXValidationParams(
        initial_permitted_subtrees=name_trees.default_permitted_subtrees()
        | subtrees("permitted_subtrees"),
        initial_excluded_subtrees=name_trees.default_excluded_subtrees()
        | subtrees("excluded_subtrees"),
        initial_explicit_policy=policies.get("require_explicit_policy") is not None,
        initial_policy_mapping_inhibit=policies.get("inhibit_policy_mapping") is not None,
        initial_any_policy_inhibit=root.inhibit_any_policy_value is not None,
    )


def _fault(error: Exception) -> str:
    if isinstance(error, errors.RevokedError) and not error.is_side_validation:
        reason = error.reason.native.replace("_", " ")
        return f"it was revoked on {rules.shown(error.revocation_dt)} ({reason})"
    if not isinstance(error, errors.ValidationError):
        return f"its constraints or its revocation list cannot be processed: {error!r:.200}"
    text = str(error).removeprefix("The path could not be validated because ")
    text = re.sub(
        r"all names of (the end-entity certificate|intermediate certificate \d+)",
        "all its names",
        text,
    )
    text = re.sub(r"the (end-entity )?certificate|intermediate certificate \d+", "it", text)
    return re.sub(r"the mandatory CRL check\(s\) for it failed", "no valid list covers it", text)
