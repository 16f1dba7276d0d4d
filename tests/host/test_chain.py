"""Chains of certificates: which hold, and for the others, which link fails and why."""

import contextlib
import random
from datetime import UTC, datetime, timedelta

import pytest
from asn1crypto import core, parser, x509

from signet import Device, InputError, UnsupportedAlgorithmError
from signet.pki import certificates, containers
from signet.pki.certificates import Certificate
from signet.pki.chain import Chain, SignedMessage
from verification.support import builds, pki
from verification.support.pki import CA, NEVER, SIGNER, START, extension, issue, key
from verification.support.reference import flip

A, F = "ML-DSA-44", "Falcon-512"
END = datetime(2030, 1, 1, tzinfo=UTC)
NOW, SECOND = datetime(2027, 1, 1, tzinfo=UTC), timedelta(seconds=1)

ROOT = issue("root", key(A, "root"))
MIDDLE = issue("middle", key(A, "middle"), ROOT)
LEAF = issue("leaf", key(A, "leaf"), MIDDLE, SIGNER)


@pytest.fixture(scope="module")
def device():
    with Device.open(preset=builds.MIXED) as opened:
        yield opened


@pytest.fixture
def verify(device):
    def run(roots, given, *message, at=NOW, **options):
        chain = Chain([each.read() for each in roots], [each.read() for each in given])
        return chain.verify(device, *message, at=at, **options)

    return run


def faults(report):
    found = {link.name: "; ".join(link.faults) for link in report.links if link.faults}
    assert report.ok == bool(report) == (not found)
    return found


def assert_fails(report, name, cause):
    assert list(faults(report)) == [name] and cause in faults(report)[name], report.text()
    assert report.text().splitlines()[-1].startswith(f"invalid: {name}: ")


def three(root=CA, middle=CA, leaf=SIGNER):
    """Return the roots and the chain, with these extensions."""
    top = issue("root", ROOT.key, None, root)
    between = issue("middle", MIDDLE.key, top, middle)
    return [top], [between, issue("leaf", LEAF.key, between, leaf)]


def damaged(issued):
    return issued._replace(der=flip(issued.der, -200))


def test_every_public_certificate_verifies(device, vectors):
    paths = [*vectors.glob("x509/ietf-hackathon/*/*.der"), *vectors.glob("x509/rfc9881/*.crt")]
    assert len(paths) == 67
    schemes = set()
    for path in paths:
        (good,) = certificates.decode(path.read_bytes())
        report = Chain([good], [good]).verify(device, ignore_dates=True)
        assert report.ok and report.cycles == device.cycles > 0, (path, report.text())
        schemes.add(report.links[0].scheme)
        bad = Certificate.from_der(flip(good.der, -200))
        assert not Chain([bad], [bad]).verify(device, ignore_dates=True).ok, path
    assert len(schemes) == 8


@pytest.mark.parametrize(
    "algs",
    [("ML-DSA-87", "Falcon-1024", "ML-DSA-65", F), ("Falcon-1024", A, F, A), (F, F, F, F)],
    ids="+".join,
)
def test_mixed_chain_and_a_message_under_it(verify, algs):
    issued = [None]
    for depth, alg in enumerate(algs):
        issued.append(issue(f"{depth}", key(alg, depth), issued[-1], CA if depth < 3 else SIGNER))
    _, root, *given = issued
    signature = given[-1].key.sign(b"message")
    report = verify([root], given, SignedMessage(b"message", signature))
    assert report.ok
    assert [str(link.scheme) for link in report.links[1:]] == list(algs)
    assert_fails(verify([root], given, SignedMessage(b"massage", signature)), "the message", "not")
    for index, each in enumerate(given):
        changed = [*given[:index], damaged(each), *given[index + 1 :]]
        report = verify([root], changed, SignedMessage(b"message", signature))
        assert_fails(report, f"CN={index + 1}", "its signature does not verify")
        assert report.links[-1].certificate is not None, "a message under a broken chain was tried"


@pytest.mark.parametrize("order", ["ml", "lm", "rml", "lmr", "mrl", "lmlm"])
def test_order_does_not_matter(verify, order):
    given = [{"r": ROOT, "m": MIDDLE, "l": LEAF}[letter] for letter in order]
    report = verify([ROOT], given, SignedMessage(b"", LEAF.key.sign(b"")))
    assert report.ok and not report.unused
    assert [link.name for link in report.links] == [
        "CN=root",
        "CN=middle",
        "CN=leaf",
        "the message",
    ]
    assert (report.links[0].cycles > 0) == ("r" in order)


def test_root_is_checked_only_where_it_is_given_in_the_chain(verify):
    bad = damaged(ROOT)
    assert verify([bad], [MIDDLE]).ok
    assert_fails(verify([bad], [bad, MIDDLE]), "CN=root", "does not verify")
    assert_fails(verify([bad], [bad]), "CN=root", "does not verify")


def test_self_signed_certificate_must_be_trusted(verify):
    alone = issue("device", LEAF.key, None, SIGNER)
    assert verify([alone], [alone], SignedMessage(b"", LEAF.key.sign(b""))).ok
    assert_fails(verify([ROOT], [alone]), "CN=device", "not a trusted root")
    assert_fails(verify([alone], [ROOT, MIDDLE, LEAF]), "CN=root", "not a trusted root")
    # To trust a signer is not to make it a CA.
    assert_fails(verify([alone], [issue("other", MIDDLE.key, alone)]), "CN=other", "not a CA")


def test_several_roots_of_which_some_share_the_name(verify):
    others = [issue("root", key(alg, "other")) for alg in (A, F, "Ed25519")]
    expired = issue("root", ROOT.key, dates=(START, START))
    assert verify([*others, expired, ROOT], [MIDDLE, LEAF]).ok
    assert_fails(verify([*others, expired], [MIDDLE, LEAF]), "CN=root", "expired")
    assert_fails(verify(others, [MIDDLE, LEAF]), "CN=middle", "does not verify")
    assert not verify(others, [ROOT, MIDDLE, LEAF]).ok


def test_intermediate_may_be_the_trusted_one(verify):
    report = verify([MIDDLE], [LEAF, MIDDLE, ROOT])
    assert report.ok and report.unused == [ROOT.read()]


def test_cross_signed_root_is_not_needed(verify):
    crossed = issue("root", ROOT.key, issue("old root", key("Ed25519")))
    report = verify([ROOT], [LEAF, MIDDLE, crossed])
    assert report.ok and report.unused == [crossed.read()]


def test_missing_link_is_named(verify):
    assert_fails(verify([ROOT], [LEAF]), "CN=leaf", "its issuer, CN=middle, is neither")
    assert_fails(verify([ROOT], [LEAF, ROOT]), "CN=leaf", "its issuer, CN=middle, is neither")
    renamed = issue("renamed", MIDDLE.key, ROOT)
    assert_fails(verify([ROOT], [LEAF, renamed]), "CN=leaf", "its issuer, CN=middle, is neither")


def test_certificate_beside_the_chain_never_passes(verify):
    sibling = issue("sibling", key(A, "sibling"), MIDDLE, SIGNER)
    assert_fails(verify([ROOT], [MIDDLE, damaged(sibling), LEAF]), "CN=sibling", "no part of")


def test_certificates_that_issue_each_other(verify):
    one = issue("one", MIDDLE.key, pki.Issued(pki.name("two"), LEAF.key, b""))
    assert not verify([ROOT], [one, issue("two", LEAF.key, one)]).ok


@pytest.mark.parametrize("position", range(3))
def test_dates_of_every_certificate(verify, position):
    issued = [None]
    for depth in range(3):
        dates = (START, END) if depth == position else (START - 9 * SECOND, NEVER)
        issued.append(issue(f"{depth}", key(A, depth), issued[-1], dates=dates))
    chain, name = (issued[1:2], issued[2:]), f"CN={position}"
    assert verify(*chain, at=START).ok and verify(*chain, at=END + SECOND / 2).ok
    assert_fails(verify(*chain, at=START - SECOND), name, "not valid before 2025-01-01 00:00:00")
    assert_fails(verify(*chain, at=END + SECOND), name, "expired on 2030-01-01 00:00:00 UTC")
    assert verify(*chain, at=END + SECOND, ignore_dates=True).ok


def test_time_is_now_unless_it_is_given_with_its_zone(verify):
    assert not verify([ROOT], [issue("old", LEAF.key, ROOT, dates=(START, START))], at=None).ok
    with pytest.raises(InputError, match="time zone"):
        verify([ROOT], [MIDDLE], at=datetime(2027, 1, 1))


UNKNOWN = extension("1.2.3.4", b"\5\0")
PERMITTED = {"permitted_subtrees": [{"base": x509.GeneralName("dns_name", "example.com")}]}
NAMED = extension("name_constraints", PERMITTED, critical=False)
EXPLICIT = extension("policy_constraints", {"require_explicit_policy": 0})


def dns_name(text):
    return extension("subject_alt_name", [x509.GeneralName("dns_name", text)])


BROKEN = {
    "no constraints": ({"middle": ()}, "CN=leaf", "issuer is not a CA"),
    "not a CA": ({"middle": SIGNER[:1]}, "CN=leaf", "issuer is not a CA"),
    "root not a CA": ({"root": CA[1:]}, "CN=middle", "issuer is not a CA"),
    "usage": ({"middle": (CA[0], pki.usage("crl_sign"))}, "CN=leaf", "not allow signing cert"),
    "root's usage": ({"root": (CA[0], SIGNER[1])}, "CN=middle", "not allow signing cert"),
    "path length": (
        {"root": (pki.ca(0),)},
        "CN=middle",
        "allows 0 CAs below it, and the chain has 1",
    ),
    "critical in leaf": ({"leaf": (UNKNOWN,)}, "CN=leaf", "critical extension, 1.2.3.4"),
    "critical in middle": ({"middle": (*CA, UNKNOWN)}, "CN=middle", "critical extension"),
    "critical in root": ({"root": (*CA, UNKNOWN)}, "CN=root", "critical extension"),
    **{
        f"name constraints of the {where}": (
            {where: (*CA, NAMED), "leaf": (dns_name("example.org"),)},
            "CN=leaf",
            "permitted namespace",
        )
        for where in ("root", "middle")
    },
    **{
        f"policy constraints of the {where}": ({where: (*CA, EXPLICIT)}, name, "set of policies")
        for where, name in (("root", "CN=middle"), ("middle", "CN=leaf"))
    },
}
SOUND = {
    "name within its constraints": {"middle": (*CA, NAMED), "leaf": (dns_name("a.example.com"),)},
    "no key usage": {"middle": CA[:1], "leaf": ()},
    "path lengths met": {"root": (pki.ca(1),), "middle": (pki.ca(0),), "leaf": CA},
    "not critical": {"leaf": (extension("1.2.3.4", b"\5\0", critical=False),)},
    "purpose": {"leaf": (extension("extended_key_usage", ["code_signing"]),)},
}


@pytest.mark.parametrize(("extensions", "name", "cause"), BROKEN.values(), ids=BROKEN)
def test_extensions_that_break_a_chain(verify, extensions, name, cause):
    assert_fails(verify(*three(**extensions)), name, cause)


@pytest.mark.parametrize("extensions", SOUND.values(), ids=SOUND)
def test_extensions_that_do_not(verify, extensions):
    assert verify(*three(**extensions)).ok


def test_critical_extension_that_the_caller_checks(verify):
    chain = three(middle=(*CA, NAMED, UNKNOWN), leaf=(UNKNOWN,))
    assert verify(*chain, allow_critical=["1.2.3.4"], ignore_dates=True)
    assert not verify(*chain, allow_critical=["1.2.3.5"])


def test_a_cas_purpose_limits_what_it_issues(verify):
    chain = three(middle=(*CA, extension("extended_key_usage", ["server_auth"])))
    assert "serves any purpose" in verify(*chain, purpose="serverAuth").text()
    assert_fails(verify(*chain, purpose="codeSigning"), "CN=middle", "not allow codeSigning")


def test_untrusted_certificates_serve_but_are_never_trusted(device):
    for root, holds in ((ROOT, True), (issue("root", key(A, "another")), False)):
        chain = Chain([root.read()], [LEAF.read()], untrusted=[MIDDLE.read(), ROOT.read()])
        assert chain.verify(device, at=NOW).ok == holds


def test_only_a_root_may_be_of_version_1(verify):
    old = issue("root", ROOT.key, None, (), version=1)
    assert verify([old], [MIDDLE, LEAF]).ok
    assert_fails(
        verify([ROOT], [issue("middle", MIDDLE.key, ROOT, (), version=1), LEAF]),
        "CN=leaf",
        "not a CA",
    )


def test_new_key_under_the_same_name_does_not_count_in_the_path_length(verify):
    root = issue("root", ROOT.key, None, (pki.ca(0),))
    renewed = issue("root", key(F, "renewed"), root)
    leaf = issue("leaf", LEAF.key, renewed, SIGNER)
    for given in ([leaf, renewed], [root, renewed, leaf]):
        report = verify([root], given)
        assert report.ok and len(report.links) == 3
    for given in ([renewed], [root, renewed], [renewed, root]):
        assert verify([root], given).links[-1].certificate == renewed.read()


def test_key_identifiers_find_the_end_where_every_name_is_the_same(verify):
    issued = [None]
    for depth in range(3):
        own = extension("key_identifier", core.OctetString(bytes([depth])), critical=False)
        above = {"key_identifier": bytes([max(depth - 1, 0)])}
        identifiers = (own, extension("authority_key_identifier", above, critical=False))
        issued.append(issue("same", key(A, depth), issued[-1], (CA[0], *identifiers)))
    _, root, middle, leaf = issued
    for given in ([leaf, middle, root], [middle, leaf]):
        assert verify([root], given, SignedMessage(b"", leaf.key.sign(b""))).ok
    assert verify([middle], [leaf, middle]).ok


def test_key_usage_of_a_message(verify):
    signed = SignedMessage(b"", MIDDLE.key.sign(b""))
    assert_fails(verify([ROOT], [MIDDLE], signed), "the message", "not allow signing messages")


def named(*parts, kind=core.UTF8String):
    def attribute(oid, text):
        return pki.sequence(core.ObjectIdentifier(oid).dump(), kind(text).dump())

    sets = (b"".join(attribute(*each) for each in part) for part in parts)
    return pki.sequence(*(core.SetOf(contents=each).dump() for each in sets))


CN, ORG = "2.5.4.3", "2.5.4.10"
ACME = named([(ORG, "Acme")], [(CN, "Root CA")])
NAMES = {
    "case and spaces": (ACME, named([(ORG, "ACME ")], [(CN, " root   ca")]), True),
    "string type": (
        ACME,
        named([(ORG, "Acme")], [(CN, "Root CA")], kind=core.PrintableString),
        True,
    ),
    "composition": (named([(CN, "Zo\xeb")]), named([(CN, "ZOE\u0308")]), True),
    "order in a set": (named([(ORG, "a"), (CN, "b")]), named([(CN, "b"), (ORG, "a")]), True),
    "beyond Unicode 3.2": (named([(CN, "\U0001f511")]), named([(CN, "\U0001f511")]), True),
    "order of parts": (ACME, named([(CN, "Root CA")], [(ORG, "Acme")]), False),
    "prefix": (ACME, named([(ORG, "Acme")]), False),
    "inner space": (ACME, named([(ORG, "Acme")], [(CN, "RootCA")]), False),
    "type": (named([(CN, "a")]), named([(ORG, "a")]), False),
    "one type twice": (named([(CN, "a"), (CN, "z")]), named([(CN, "b"), (CN, "z")]), False),
}


@pytest.mark.parametrize(("subject", "issuer", "same"), NAMES.values(), ids=NAMES)
def test_names_are_compared_by_rfc_5280(verify, subject, issuer, same):
    root = issue(subject, ROOT.key)
    assert verify([root], [issue("leaf", LEAF.key, root._replace(name=issuer))]).ok == same


def test_name_cannot_forge_a_line_of_the_report(verify):
    text = verify([ROOT], [damaged(issue("a\nvalid: \033[2J", LEAF.key, ROOT))]).text()
    assert "\nvalid" not in text and "\033" not in text


HASH_44 = "2.16.840.1.101.3.4.3.32"


@pytest.mark.parametrize(
    ("root_oid", "options", "cause"),
    [
        (None, {"outer": pki.identifier(HASH_44)}, "two different signature algorithms"),
        (None, {"inner": pki.identifier("1.3.9999.3.11")}, "is Falcon-512, but its issuer's key"),
        (None, {"inner": pki.identifier("2.16.840.1.101.3.4.3.18")}, "is ML-DSA-65, but"),
        (None, {"inner": pki.identifier(HASH_44)}, "does not verify"),
        (None, {"inner": pki.identifier(ROOT.key.oid, b"\5\0")}, "RFC 9881 forbids"),
        (HASH_44, {}, "but its issuer's key is HashML-DSA-44 with SHA2-512"),
        ("1.3.9999.3.11", {}, "a Falcon-512 public key is 897 bytes, not 1312"),
        ("1.3.101.112", {}, "the key's algorithm is Ed25519"),
    ],
)
def test_algorithms_that_do_not_match(verify, root_oid, options, cause):
    root = issue("root", ROOT.key._replace(oid=root_oid or ROOT.key.oid))
    assert_fails(verify([root], [issue("leaf", LEAF.key, ROOT, **options)]), "CN=leaf", cause)


@pytest.mark.parametrize("arc", [6, 11, 16])
def test_each_identifier_of_falcon(verify, arc):
    root = issue("root", key(F)._replace(oid=f"1.3.9999.3.{arc}"))
    assert verify([root], [root]).ok


def test_unsupported_algorithm_is_named_only_where_it_is_needed(verify):
    classical = issue("classical", key("Ed25519"), ROOT, (CA[0],))
    assert verify([ROOT], [classical]).ok
    with pytest.raises(UnsupportedAlgorithmError, match=r"CN=classical: the key's .* Ed25519"):
        verify([ROOT], [classical], SignedMessage(b"", b""))
    leaf = issue("leaf", LEAF.key, classical)
    with pytest.raises(UnsupportedAlgorithmError, match=r"CN=leaf: the signature's .* Ed25519"):
        verify([ROOT], [classical, leaf])
    assert not verify([ROOT], [damaged(classical), leaf]).ok


def test_limits(verify):
    issued = [ROOT]
    for depth in range(certificates.MAX_CHAIN + 1):
        issued.append(issue(f"{depth}", MIDDLE.key, issued[-1]))
    assert verify([ROOT], issued[1:-1]).ok
    with pytest.raises(InputError, match="17 certificates; the limit is 16"):
        verify([ROOT], issued[1:])
    with pytest.raises(InputError, match="over 32 ways"):
        verify([ROOT], [issue("maze", key(A, number)) for number in range(16)])
    with pytest.raises(InputError, match="needs a trusted root"):
        verify([], [LEAF])
    with pytest.raises(InputError, match="over 64 KiB"):
        issue("large", LEAF.key, ROOT, [extension("1.2.3", bytes(2**16), False)]).read()
    assert issue(pki.name("n" * 4079), LEAF.key, ROOT).read()
    with pytest.raises(InputError, match="a name of over 4 KiB"):
        issue(pki.name("n" * 4080), LEAF.key, ROOT).read()
    small = issue("small", key("Ed25519"))
    for one in (small.pem, small.der):
        assert certificates.decode(one * 1000) == [small.read()]
        with pytest.raises(InputError, match="over 1,000 keys or certificates"):
            certificates.decode(one * 1001)
    padded = LEAF.pem.ljust(certificates.MAX_FILE_BYTES)
    assert certificates.decode(padded) == [LEAF.read()]
    with pytest.raises(InputError, match="over 1 MiB"):
        certificates.decode(padded + b" ")


def test_signed_bytes_are_not_encoded_anew(verify):
    """The ASN.1 library takes a length that ends in 0x80 for an indefinite one."""
    spelled_out = pki.sequence(core.ObjectIdentifier("1.2.3").dump(), b"\1\1\0", b"\4\0")
    for size in range(256):
        leaf = issue(
            "leaf", LEAF.key, ROOT, [spelled_out, extension("1.2.4", bytes(300 + size), False)]
        )
        if leaf.der[7] == 0x80:
            assert verify([ROOT], [leaf]).ok
            return
    raise AssertionError("no such length was met")


def test_der_that_carries_pem_is_read_as_der():
    carrier = issue("carrier", LEAF.key, ROOT, [extension("1.2.3", b"\n" + LEAF.pem, False)])
    assert certificates.decode(carrier.der) == [carrier.read()]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"extensions": (SIGNER[0], CA[0])}, "basic_constraints twice"),
        ({"version": 1}, "its version is 1"),
        ({"version": 4}, "damaged"),
        (
            {"extensions": [pki.sequence(x509.ExtensionId("key_usage").dump(), b"\4\2\5\0")]},
            "damaged",
        ),
    ],
)
def test_malformed_certificate(options, cause):
    with pytest.raises(InputError, match=cause):
        issue("leaf", LEAF.key, ROOT, **options).read()


def test_certificate_has_one_encoding_and_no_part_that_goes_unread():
    signed, algorithm, signature = containers.split(parser.parse(LEAF.der)[4])
    *fields, extensions = containers.split(parser.parse(signed)[4])
    hidden = pki.sequence(extension("1.2.3", b""))
    two_lists = parser.emit(2, 1, 3, parser.parse(extensions)[4] + hidden)
    constraints = x509.ExtensionId("basic_constraints").dump()
    attribute = pki.sequence(x509.NameType("common_name").dump(), b"\x0c\1a", b"\x0c\1b")

    def doubled(index):
        class_, method, tag, _, contents, _ = parser.parse(fields[index])
        changed = [*fields[:index], parser.emit(class_, method, tag, contents * 2)]
        return pki.sequence(pki.sequence(*changed, *fields[index + 1 :]), algorithm, signature)

    for der in (
        doubled(0),  # the version
        doubled(4),  # the dates
        issue(pki.sequence(parser.emit(0, 1, 17, attribute)), LEAF.key, ROOT).der,
        issue("leaf", LEAF.key, ROOT, [pki.sequence(constraints, b"\4\6\x30\4\1\2\0\0")]).der,
        pki.sequence(signed, algorithm, b"\x03\x83\x00" + signature[2:]),
        pki.sequence(signed, algorithm, parser.emit(0, 1, 3, signature)),
        pki.sequence(signed, algorithm, signature[:4] + b"\1" + signature[5:]),
        pki.sequence(pki.sequence(*fields, two_lists), algorithm, signature),
        pki.sequence(pki.sequence(*fields, extensions, extensions), algorithm, signature),
        issue("leaf", LEAF.key, ROOT, [pki.sequence(constraints, b"\4\2\x30\0\1\1\xff")]).der,
        issue("leaf", LEAF.key, ROOT, [pki.sequence(constraints, b"\4\5\x30\0\1\1\xff")]).der,
    ):
        with pytest.raises(InputError, match="damaged"):
            Certificate.from_der(der)


def test_damage_is_refused_or_invalid_and_never_anything_else(device, seed):
    draw, root = random.Random(seed), ROOT.read()
    signature = len(MIDDLE.der) - 2420
    framing = [*range(140), *range(signature - 70, signature)]
    for _ in range(1000):
        data, at = bytearray(MIDDLE.der), draw.choice(framing)
        data[at : at + draw.choice([0, 1, 1, 1, 1, 2])] = draw.randbytes(1)
        with contextlib.suppress(InputError):
            report = Chain([root], certificates.decode(bytes(data))).verify(device, at=NOW)
            assert report.ok == (data == MIDDLE.der), data.hex()
            assert report.text() and report.json()
