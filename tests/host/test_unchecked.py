"""No certificate that is given, and nothing else in its file, goes unchecked in silence."""

import base64
import itertools
import json
import re
import tarfile
from datetime import UTC, datetime

import pytest
from asn1crypto import core, pem

from signet import InputError
from signet.pki import certificates, revocation
from signet.pki.chain import Chain
from signet.pki.keys import PublicKey
from tests.command_line import refuse, run, shell, succeed
from verification.support import pki
from verification.support.pki import CA, SIGNER, START, issue, key
from verification.support.reference import flip

A = "ML-DSA-44"
ROOT = issue("root", key(A, "root"))
MIDDLE = issue("middle", key(A, "middle"), ROOT)
LEAF = issue("leaf", key(A, "leaf"), MIDDLE, SIGNER)
FORGER = key(A, "forger")
FORGED = issue("leaf", FORGER, MIDDLE._replace(key=FORGER), SIGNER)
OLD_ROOT = issue("old root", key(A, "old root"))
CROSSED = issue("root", ROOT.key, OLD_ROOT)
CRL = pki.sequence(
    pki.sequence(b"\2\1\1", pki.identifier(ROOT.key.oid), MIDDLE.name, core.UTCTime(START).dump()),
    pki.identifier(ROOT.key.oid),
    b"\3\1\0",
)


@pytest.fixture
def verify(device):
    """Each argument is a file: a certificate, or a list of them."""

    def call(*files, roots=(ROOT,)):
        given = []
        for number, file in enumerate(files):
            text = b"".join(each.pem for each in (file if isinstance(file, list) else [file]))
            given += certificates.decode(text, f"{number}.pem")
        return Chain([each.read() for each in roots], given).verify(device)

    return call


LOOK_ALIKES = {
    "leaf with the root's name": issue("root", FORGER, None, SIGNER),
    "CA with the root's name": issue("root", FORGER),
    "version 1 with the root's name": issue("root", FORGER, None, (), version=1),
    "with the intermediate's name": issue("middle", FORGER, ROOT._replace(key=FORGER)),
    "from an unknown issuer": issue("root", FORGER, OLD_ROOT),
    "signed with another algorithm": issue("root", key("Ed25519")),
    "leaf with the root's name and key": issue("root", ROOT.key, OLD_ROOT, SIGNER),
    "sound leaf with the root's name": issue("root", FORGER, ROOT, SIGNER),
}


@pytest.mark.parametrize("chain", [[MIDDLE], [MIDDLE, LEAF]], ids=["ends in a CA", "in a leaf"])
@pytest.mark.parametrize("other", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_look_alike_fails_in_any_order_and_any_file(verify, chain, other):
    for order in itertools.permutations([*chain, other]):
        assert not verify(*order).ok and not verify(list(order)).ok


def test_forged_copy_fails_where_it_may_be_the_one_that_is_meant(verify):
    copy = ROOT._replace(der=flip(ROOT.der, -200))
    assert not verify(MIDDLE, copy).ok and not verify(copy, MIDDLE).ok
    assert not verify(ROOT, CROSSED).ok
    assert verify(MIDDLE, CROSSED).ok


def test_trusted_certificate_beside_the_chain_is_not_thereby_checked(verify):
    pinned = issue("pinned", FORGER, None, SIGNER, dates=(START, START))
    for order in itertools.permutations([MIDDLE, LEAF, pinned]):
        assert not verify(*order, roots=[ROOT, pinned]).ok
    expired = issue("expired", FORGER, dates=(START, START))
    assert not verify(expired, ROOT, roots=[ROOT, expired]).ok
    assert verify(LEAF, MIDDLE, expired, roots=[ROOT, expired]).ok


def test_foreign_root_is_excused_only_at_the_tail_of_a_bundle(verify):
    """Anyone can cross-sign the root, and so give a certificate of their own a place."""
    report = verify([LEAF, MIDDLE, CROSSED, OLD_ROOT])
    assert report.ok and report.unused == [CROSSED.read(), OLD_ROOT.read()]
    assert not verify([LEAF, MIDDLE, CROSSED], OLD_ROOT).ok
    assert not verify([LEAF, MIDDLE], [OLD_ROOT, CROSSED]).ok
    assert not verify(MIDDLE, [CROSSED, OLD_ROOT]).ok
    assert not verify([LEAF, MIDDLE, CROSSED, issue("old root", FORGER)]).ok
    assert verify(LEAF, MIDDLE, CROSSED, OLD_ROOT, roots=[ROOT, OLD_ROOT]).ok


SPARE = {
    "cross-signed intermediate": issue("middle", MIDDLE.key, OLD_ROOT),
    "expired copy": issue("middle", MIDDLE.key, ROOT, dates=(START, START)),
    "the intermediate's next key": issue("middle", key(A, "next"), ROOT),
    "root issued anew": issue("root", ROOT.key, None, CA[:1]),
}


@pytest.mark.parametrize("spare", SPARE.values(), ids=SPARE)
def test_ordinary_spare_certificate_is_unused(verify, spare):
    for order in itertools.permutations([LEAF, MIDDLE, spare]):
        assert verify(*order).unused == [spare.read()] and verify(ROOT, *order).ok


def test_only_the_true_issuer_may_stand_above_a_trusted_intermediate(verify):
    assert verify(ROOT, MIDDLE, LEAF, roots=[MIDDLE]).ok
    assert not verify([LEAF, MIDDLE, issue("root", FORGER)], roots=[MIDDLE]).ok


@pytest.fixture
def folder(tmp_path, device):
    files = {"root.pem": ROOT.pem, "order": b"Pay", "order.sig": LEAF.key.sign(b"Pay")}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def relabelled(label, der=FORGED.der):
    return pem.armor("X", der).replace(b" X-----", b" %s-----" % label)


BODY = base64.encodebytes(FORGED.der)
READ = {
    **{
        label.decode(): relabelled(label) for label in (b"TRUSTED CERTIFICATE", b"X509 CERTIFICATE")
    },
    "lower case": re.sub(rb"-----.*", lambda line: line[0].lower(), FORGED.pem),
    "utf-16": FORGED.pem.decode().encode("utf-16"),
}
REFUSED = {
    "DER": FORGED.der,
    "dash lost": FORGED.pem[1:],
    "dashes made one by an editor": FORGED.pem.replace(b"-----", "\N{EM DASH}".encode()),
    "no BEGIN": FORGED.pem.partition(b"\n")[2],
    "no END": FORGED.pem.partition(b"-----END")[0],
    "another END": FORGED.pem.replace(b"END CERTIFICATE", b"END X509 CRL"),
    "cut off in BEGIN": FORGED.pem[:8],
    "commented out": re.sub(rb"(?m)^", b"# ", FORGED.pem),
    "bare base64": BODY,
    "narrow base64 in a remark": re.sub(rb"(.{9})", rb"# \1\n", BODY),
    "hex": FORGED.der.hex(":").encode(),
    "raw key in base64": base64.b64encode(FORGER.public),
    **{label.decode(): relabelled(label) for label in (b"CERT", b"PRIVATE KEY", b"X509 CRL")},
    "unknown block": relabelled(b"THING", b"thing"),
    "PKCS7": relabelled(b"PKCS7", pki.identifier("1.2.840.113549.1.7.2", FORGED.der)),
    "inside a key's block": relabelled(b"EC PARAMETERS", b"\6\1\0" + FORGED.der),
}


@pytest.mark.parametrize("leaf", READ.values(), ids=READ)
def test_leaf_in_another_spelling_is_read_and_fails(folder, leaf):
    (folder / "chain").write_bytes(MIDDLE.pem + leaf)
    result = run(folder, "verify-cert --ca root.pem chain")
    assert result.status == 1 and "CN=leaf (chain): its signature does not verify" in result.out


@pytest.mark.parametrize("leaf", REFUSED.values(), ids=REFUSED)
def test_object_that_is_not_read_refuses_its_file(folder, leaf):
    for content in (MIDDLE.pem + leaf, leaf + b"\n" + MIDDLE.pem, MIDDLE.der + b"\n" + leaf):
        if content == MIDDLE.der + b"\n" + FORGED.der:
            continue
        (folder / "chain").write_bytes(content)
        for words in ("verify-cert --ca root.pem chain", "verify-cert --ca chain root.pem"):
            refuse(folder, words, cause="chain: the file")
        refuse(folder, "verify --pub chain order", cause="chain: the file")


def test_no_damage_to_a_boundary_drops_its_block():
    ends = [*range(28), *range(len(FORGED.pem) - 27, len(FORGED.pem))]
    for at, new in itertools.product(ends, [b"", b" ", b"x", b"\n", b"\xff"]):
        damaged = FORGED.pem[:at] + new + FORGED.pem[at + 1 :]
        try:
            found = certificates.decode(MIDDLE.pem + damaged + ROOT.pem)
        except InputError:
            continue
        assert found == [MIDDLE.read(), FORGED.read(), ROOT.read()], (at, new)


def test_der_after_utf_16_is_noticed():
    with pytest.raises(InputError, match="mixes PEM with DER"):
        certificates.decode(MIDDLE.pem.decode().encode("utf-16") + FORGED.der)


def test_two_different_keys_for_one_signer_are_ambiguous(folder):
    for other, cause in {
        pem.armor("PUBLIC KEY", FORGER.info): "ambiguous",
        pem.armor("PUBLIC KEY", MIDDLE.key.info): "ambiguous",
        issue("root", FORGER, None, SIGNER).pem: "not one chain",
        pem.armor("RSA PUBLIC KEY", pki.sequence(b"\2\1\7\2\1\3")): "also holds an RSA public key",
    }.items():
        (folder / "pub").write_bytes(LEAF.pem + MIDDLE.pem + other)
        refuse(folder, "verify --pub pub order", cause=cause)
    (folder / "pub").write_bytes(LEAF.pem + MIDDLE.pem + pem.armor("PUBLIC KEY", LEAF.key.info))
    succeed(folder, "verify --pub pub order")


@pytest.mark.parametrize("as_pem", [True, False], ids=["pem", "der"])
def test_revocation_list_is_said_to_be_unused(folder, as_pem):
    def write(name, *issued):
        parts = [each.pem if as_pem else each.der for each in issued]
        (folder / name).write_bytes(
            b"".join([*parts, pem.armor("X509 CRL", CRL) if as_pem else CRL])
        )

    write("chain", LEAF, MIDDLE)
    write("roots", ROOT)
    notes = [
        f"a revocation list in {name} was not used: only those of --crl are"
        for name in ("chain", "roots")
    ]
    words = "verify-cert --ca root.pem --ca roots chain"
    assert succeed(folder, words).out.startswith("".join(f"note    {note}\n" for note in notes))
    assert json.loads(succeed(folder, words, "--json").out)["notes"] == notes
    (note,) = PublicKey.decode((folder / "chain").read_bytes()).notes
    assert "revocation list" in note
    (folder / "order.sig").write_bytes(LEAF.key.sign(b"Pay"))
    assert succeed(folder, "verify --pub chain order").out.startswith(f"note: {note}\nvalid")


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ("-trustout", None),
        ("-setalias mine -addtrust anyExtendedKeyUsage", None),
        ("-addtrust serverAuth", "trust it only for server auth"),
        ("-addreject codeSigning", "reject it for code signing"),
        (
            "-addtrust anyExtendedKeyUsage -addreject anyExtendedKeyUsage",
            "reject it for any purpose",
        ),
    ],
)
def test_trust_settings_only_take_trust_away(folder, openssl, options, fault):
    settled = shell(folder, f"openssl x509 -in root.pem {options}", openssl).stdout.encode()
    assert b"BEGIN TRUSTED" in settled
    (folder / "settled").write_bytes(settled)
    (folder / "both").write_bytes(ROOT.pem + settled + ROOT.pem)
    (folder / "middle").write_bytes(MIDDLE.pem)
    for words in ("settled", "both", "root.pem --ca settled", "root.pem settled"):
        result = run(folder, f"verify-cert --ca {words} middle")
        assert result.status == bool(fault) and (fault or "valid: ") in result.out
    assert run(folder, "verify-cert --ca middle settled").status == 1


def test_signature_as_text_under_a_chain(folder):
    (folder / "chain").write_bytes(LEAF.pem + MIDDLE.pem)
    (folder / "order.sig").write_bytes(base64.encodebytes(LEAF.key.sign(b"Pay")))
    succeed(folder, "verify-cert --ca root.pem chain --in order")


def test_wrong_type_names_its_argument(device):
    root = ROOT.read()
    for name, call in {
        "roots": lambda: Chain(root, [root]),
        "certificates": lambda: Chain([root], [ROOT.pem]),
        "message": lambda: Chain([root], [root]).verify(device, b"message"),
        "at": lambda: Chain([root], [root]).verify(device, at="2030-01-01"),
    }.items():
        with pytest.raises(TypeError, match=f"{name} must be"):
            call()


def test_pkits(device, vectors):
    """Without its lists, an invalid path passes only if it is revoked, and then with a note."""
    folder, at, wrong = vectors / "x509/pkits", datetime(2026, 1, 1, tzinfo=UTC), []
    with tarfile.open(folder / "pkits.tar.gz") as archive:
        files = {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}
    for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()):
        bundle = b"".join(files[name] for name in case["chain"] + case["crls"])
        given = certificates.decode(files[case["root"]]), certificates.decode(bundle)
        signers = [certificates.decode(files[name])[0] for name in case.get("crl_signers", ())]
        chain = Chain(*given, untrusted=signers, lists=revocation.decode(bundle))
        report, unlisted = chain.verify(device, at=at), Chain(*given).verify(device, at=at)
        assert "revocation list" in unlisted.notes[0]
        assert not report or (chain.end.der == files[case["chain"][-1]] and not report.unused)
        if (report.ok, unlisted.ok) != (case["valid"], case["valid"] or case["needs_crls"]):
            wrong.append((case["id"], case["valid"], report.text().splitlines()[-1], unlisted.ok))
    assert wrong == []
