"""`signet image`, against imgtool and dilithium-py, and the boot library on the same images."""

import ctypes
import hashlib
import json
import re
from pathlib import Path

import pytest
from imgtool import dumpinfo

from signet.pki import image
from signet.pki.keys import PrivateKey, PublicKey
from tests.command_line import refuse, run, succeed
from verification.support import peripheral, reference
from verification.support.peripheral import Buffer, Driver
from verification.support.reference import ML_DSA_44, SEED, flip

BODY = bytes(range(200))
KEY = PublicKey(ML_DSA_44, reference.keys(ML_DSA_44)[0])
SIGN = "image sign --key key.pem --in app.bin --out app.img --version"
VERIFY = "image verify --pub pub.pem --in app.img"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "key.pem").write_bytes(PrivateKey(ML_DSA_44, SEED).encode())
    (tmp_path / "pub.pem").write_bytes(KEY.encode())
    (tmp_path / "app.bin").write_bytes(BODY)
    return tmp_path


def independent(counter=7):
    def signer(signed):
        return reference.sign(ML_DSA_44, signed)

    return image.sign(BODY, KEY, signer, image.Version(1, 2, 3), counter)


def test_imgtool_reads_the_structure(folder):
    succeed(folder, f"{SIGN} 1.2.3+4 --counter 7 --load-address 0x8000 --header-size 64")
    dumpinfo.dump_imginfo(str(folder / "app.img"), str(folder / "info"), "json")
    info, data = json.loads((folder / "info").read_text()), (folder / "app.img").read_bytes()
    header, area = info["header"], info["tlv_area"]
    assert (header["version"], header["load_addr"], header["hdr_size"]) == ("1.2.3+4", 0x8000, 64)
    assert (header["img_size"], header["flags"], data[64:264]) == (len(BODY), 0x20, BODY)
    assert [(each["type"], each["len"]) for each in area["tlvs_prot"]] == [(0x50, 4)]
    assert [each["type"] for each in area["tlvs"]] == [0x02, 0x25, 0xA4]
    assert reference.scheme(ML_DSA_44).verify(KEY.raw, data[:276], data[-2420:])

    shown = json.loads(succeed(folder, "image show --json --in app.img").out)
    digest = hashlib.sha3_256(KEY.encode("der")).hexdigest()
    assert (shown["counter"], shown["key_hash"]) == (7, digest)
    assert succeed(folder, "image key-hash --pub pub.pem").out == f"{digest}\n"


def test_verdicts(folder):
    good = independent()
    succeed(folder, f"{SIGN} 1.2.3 --counter 7 --deterministic")
    assert (folder / "app.img").read_bytes() == good
    assert "counter 7" in succeed(folder, f"{VERIFY} --min-counter 7 --twice").out
    assert "is below 8" in run(folder, f"{VERIFY} --min-counter 8").out
    for data, status in [(good + b"\xff" * 9, 0), (good + b"\0", 1), (good[:-1], 1), (b"", 1)]:
        (folder / "app.img").write_bytes(data)
        assert run(folder, VERIFY).status == status


#: The header, the first of the body, and every byte of the TLVs that is neither key nor signature.
PLACES = [*range(33), *range(232, 275), *range(-2430, -2419), -1]


def test_no_byte_can_change(device):
    for place in PLACES:
        try:
            changed = image.Image.decode(flip(independent(), place))
        except ValueError:
            continue
        assert changed.fault(device, KEY), place


def test_bad_input(folder):
    for version in ("1.2.x", "256.0.0", "1.2.3.4"):
        refuse(folder, SIGN, version, cause="a version is like")
    refuse(folder, f"{SIGN} 1 --counter 4294967296", cause="32 bits")
    refuse(folder, f"{SIGN} 1 --header-size 8", cause="32 to 65,535")
    refuse(folder, "image show --in app.bin", cause="no MCUboot image")
    (folder / "app.bin").write_bytes(independent())
    refuse(folder, f"{SIGN} 1", cause="an image already")
    assert image.Version.parse(" V1.2 ").counter == 0x01020000


GUIDE = (Path(__file__).parents[2] / "docs" / "secure-boot.md").read_text(encoding="utf-8")
BOOT = """
static const uint8_t *versions[2];
static int reads, changes_at;
static int read_flash(void *user, uint32_t offset, uint8_t *bytes, size_t len) {
  (void)user;
  memcpy(bytes, versions[reads++ >= changes_at] + offset, len);
  return 0;
}
void set_flash(const uint8_t *first, const uint8_t *then, int change) {
  versions[0] = first, versions[1] = then, reads = 0, changes_at = change;
}
""" + re.search(r"```c\n(.*?)```", GUIDE, re.DOTALL)[1]


@pytest.mark.extended
@pytest.mark.parametrize("change", range(4))
def test_flash_that_changes_between_reads_does_not_get_its_code_run(seed, change):
    driver = Driver(peripheral.library(program=BOOT), seed, stall_percent=0)
    roots = image.key_hash(KEY).ljust(128, b"\0") + (1).to_bytes(12, "little")
    good, ram = independent(), Buffer(300)
    changed, check = flip(good, 100), driver.library.check_firmware
    driver.library.set_flash(good, changed, change)
    check.restype = ctypes.c_void_p
    result = check(ctypes.byref(driver.dev), roots, len(good), ram, 300)
    # The second read is that of the body.
    expected = (ram.at(32).value, good[:244]) if change >= 2 else (None, bytes(244))
    assert (result, bytes(ram)[:244]) == expected
