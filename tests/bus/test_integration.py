"""The code in docs/integration.md and docs/driver.md works, and so do the exports and the cores."""

import ctypes
import os
import random
import re
import shlex
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from signet.flow import export, sources
from signet.flow.soc import design
from signet.flow.toolchain import VERILATOR, YOSYS
from signet.spec import presets
from tests.command_line import refuse, succeed
from verification.support import peripheral, reference
from verification.support.peripheral import Buffer, Driver, Result, key
from verification.support.reference import ML_DSA_44, ML_DSA_65, SEED

CHECKOUT = Path(__file__).parents[2]
GUIDE = (CHECKOUT / "docs" / "integration.md").read_text(encoding="utf-8")
DRIVER = (CHECKOUT / "docs" / "driver.md").read_text(encoding="utf-8")

# What the pages leave to the reader.
YOURS = """
#include "signet_model.h"
#define dma_send signet_model_send
const uint8_t *flash;
size_t flash_left;
int interrupts;
void signet_handler(void);
static size_t flash_read(uint8_t *piece, size_t len) {
  if (len > flash_left) len = flash_left;
  memcpy(piece, flash, len);
  flash += len;
  flash_left -= len;
  return len;
}
static int sleep_until(volatile int *flag) {
  if (signet_model_await_irq(1000000)) signet_handler(), interrupts++;
  return *flag;
}
static const signet_piece_t *awaited;
int dma_stops;
static void dma_start_sending(void *user, const uint8_t *bytes, size_t len) {
  (void)user;
  if (((uintptr_t)bytes | len) % 8) __builtin_trap();
  signet_model_send(bytes, len);
}
static void dma_start_receiving(void *user, const signet_piece_t *pieces) {
  (void)user;
  awaited = pieces;
}
static void dma_end(void *user, signet_result_t result) {
  (void)user;
  if (result != SIGNET_OK) dma_stops++;
  else for (; awaited->len; awaited++) signet_model_receive(awaited->bytes, awaited->len);
}
"""

IMAGE = bytes(range(251)) * 9
RND = bytes(range(50, 82))


def blocks(language, page=GUIDE):
    found = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.fixture
def driver(seed):
    program = YOURS + "".join(blocks("c") + blocks("c", DRIVER))
    return Driver(peripheral.library(program=program), seed, stall_percent=20)


def call(driver, function, *arguments):
    return getattr(driver.library, function)(ctypes.byref(driver.dev), *arguments)


def size(data):
    return ctypes.c_size_t(len(data))


def test_boot_check(driver):
    pk, sig = reference.keys(ML_DSA_65)[0], reference.sign(ML_DSA_65, IMAGE)
    assert driver.library.image_is_authentic(pk, sig, IMAGE, size(IMAGE)) == 1
    assert driver.library.image_is_authentic(pk, sig, reference.flip(IMAGE, -1), size(IMAGE)) == 0


def test_dma(driver):
    pk, sig = reference.keys(ML_DSA_65)[0], reference.sign(ML_DSA_65, IMAGE)
    for image, expected in [(IMAGE, Result.OK), (IMAGE[:-1], Result.INVALID)]:
        arguments = key(ML_DSA_65, pk), sig, size(sig), image, size(image)
        assert call(driver, "verify_by_dma", *arguments) == expected


@pytest.mark.parametrize("offset", [0, 1, 4])
def test_driver_with_a_dma_of_its_own(driver, offset):
    """Buffers that the DMA cannot reach go through the windows."""
    call(driver, "attach_dma")
    stops = ctypes.c_int.in_dll(driver.library, "dma_stops")
    stops.value = 0
    alg, (pk, sk) = ML_DSA_44, reference.keys(ML_DSA_44)
    public, private, sig = (Buffer(size, offset) for size in (len(pk), len(sk), 2420))
    assert driver.keygen(alg.code, public, private, SEED) == Result.OK
    assert (bytes(public), bytes(private)) == (pk, sk)
    message, writes = Buffer(IMAGE, offset), driver.model.counts().writes
    assert driver.sign(key(alg, sk), None, None, message, len(IMAGE), sig) == Result.OK
    assert bytes(sig) == reference.sign(alg, IMAGE)
    assert driver.verify(key(alg, pk), None, sig, 2420, message, len(IMAGE)) == Result.OK
    assert driver.model.counts().writes - writes < 100
    assert driver.model.counts().packets_received == (0 if offset % 4 else 2)

    bad = reference.with_secret_coefficient(alg, 0, 7)
    assert driver.sign(key(alg, bad), None, None, message, len(IMAGE), sig) == Result.BAD_KEY
    assert not any(bytes(sig))
    driver.model.zeroize_after(200)
    assert driver.verify(key(alg, pk), None, sig, 2420, message, len(IMAGE)) == Result.ZEROIZED
    assert stops.value == (1 if offset % 4 else 2)


def test_self_test(driver):
    assert driver.self_test() == Result.OK


def test_attestation(driver):
    driver.model.store_key(SEED, ML_DSA_65.code, True)
    pk, sig = Buffer(ML_DSA_65.public_key_bytes), Buffer(ML_DSA_65.signature_bytes)
    assert call(driver, "attest", RND, IMAGE, size(IMAGE), pk, sig) == Result.OK
    assert bytes(pk) == reference.keys(ML_DSA_65)[0]
    assert bytes(sig) == reference.sign(ML_DSA_65, IMAGE, rnd=RND)


def test_a_new_key_with_interrupts(driver):
    call(driver, "use_interrupts")
    pk, sig = Buffer(ML_DSA_44.public_key_bytes), Buffer(ML_DSA_44.signature_bytes)
    assert call(driver, "make_and_use_a_key", SEED, RND, pk, sig) == Result.OK
    assert bytes(sig) == reference.sign(ML_DSA_44, b"hi", b"demo", RND)
    assert ctypes.c_int.in_dll(driver.library, "interrupts").value >= 3


def test_message_from_flash(driver):
    public, sig = key(ML_DSA_44, reference.keys(ML_DSA_44)[0]), reference.sign(ML_DSA_44, IMAGE)
    for length, expected in [(len(IMAGE), Result.OK), (len(IMAGE) - 1, Result.INVALID)]:
        ctypes.c_char_p.in_dll(driver.library, "flash").value = IMAGE
        ctypes.c_size_t.in_dll(driver.library, "flash_left").value = length
        assert call(driver, "verify_from_flash", public, sig, size(sig)) == expected


def test_product_from_kernels(driver, seed):
    ring, draw = reference.scheme(ML_DSA_44).R, random.Random(seed)
    a, b = ([draw.randrange(ring.q) for _ in range(256)] for _ in range(2))
    first, second = (Buffer(struct.pack("<256I", *each)) for each in (a, b))
    assert call(driver, "multiply", first, second) == Result.OK
    assert list(struct.unpack("<256I", bytes(first))) == (ring(a) * ring(b)).coeffs


def test_every_error_is_in_the_manual():
    for result in set(Result) - {Result.OK}:
        assert f"`{result.name}`" in DRIVER


# ---- Exports and cores ----


def fusesoc(folder, arguments, work):
    """Everything that it writes, its cache too, goes into `work`."""
    environment = VERILATOR.environment() | {"MAKEFLAGS": "OPT_FAST=-O0 OPT_GLOBAL=-O0"}
    environment |= {f"XDG_{kind}_HOME": str(work) for kind in ("CACHE", "CONFIG", "DATA")}
    # The board's generator needs this Python's packages.
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    arguments = shlex.split(arguments.replace(" run ", f" run --build-root '{work}' "))
    result = subprocess.run(
        [Path(sys.executable).with_name("fusesoc"), *arguments],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


LINT, SIM, BOARD = (line.removeprefix("fusesoc ") for line in blocks("sh")[1].splitlines())


def test_guides_export_and_instance_build_in_an_empty_folder(tmp_path):
    assert "signet_axi.xdc" in succeed(tmp_path, blocks("sh")[0].removeprefix("signet ")).out
    out = tmp_path / "signet"
    (out / "verifier.sv").write_text(blocks("systemverilog")[0])
    arguments = ["--lint-only", "-Wall", "-Wno-PINCONNECTEMPTY", "--top-module", "verifier"]
    VERILATOR.run("verilator_bin", [*arguments, "-f", "signet.f", "verifier.sv"], out)
    assert "parameter int Sign = 0" in (out / "bus" / "signet_axi.sv").read_text()

    # Nothing but these files, not even the C library.
    (out / "boot.c").write_text(blocks("c")[0])
    arguments = ["-std=c99", *peripheral.C_WARNINGS, "-O2", "-ffreestanding", "-nostdlib"]
    arguments += ["-fno-stack-protector", "-Idriver", "-Wl,--entry=image_is_authentic", "boot.c"]
    VERILATOR.run("cc", [*arguments, *re.findall(r"`(driver/\w+\.c)`", GUIDE)], out)


@pytest.mark.parametrize("top", export.TOPS)
def test_export_of_each_top(tmp_path, top):
    out, chosen = tmp_path / "out", export.TOPS[top]
    flags = {"streams": "Streams" in chosen.options, "key_port": "KeyPort" in chosen.options}
    export.run("tiny", out, top=top.upper(), **flags)
    fusesoc(out, "--cores-root . run --target lint signet", tmp_path)

    source = next(out.rglob(f"{chosen.module}.sv")).read_text()
    declared = {name: int(n) for name, n in re.findall(r"parameter int (\w+) = (\d+)", source)}
    options = dict.fromkeys(chosen.options, 1)
    assert declared == {**presets.DEFAULT_PARAMETERS, **presets.TINY.parameters, **options}

    constraints = (out / f"{chosen.module}.xdc").read_text()
    patterns = " ".join(re.findall(r"get_ports {?([^]}]+)", constraints)).split()
    ports = re.findall(r"^ +(in|out)put +logic +(?:\[.*?\] +)?(\w+)", source, re.MULTILINE)
    for direction, port in ports:
        assert any(Path(port).match(each) for each in patterns) == (direction == "in"), port


def test_yosys_reads_the_wrappers(tmp_path):
    export.run("verify-tiny", tmp_path, top="axi", streams=True, key_port=True)
    script = "read_slang --top signet_axi -F signet.f; select -assert-none t:$dlatch"
    YOSYS.run("yosys", ["-q", "-p", script], tmp_path)


def test_export_refuses_what_a_top_lacks(tmp_path):
    refuse(tmp_path, "export --out out --top pci", cause="choose from engine, ap_ctrl, axi")
    refuse(tmp_path, "export --out out --key-port", cause="must be ap_ctrl or axi")
    refuse(tmp_path, "export --out out --top ap_ctrl --streams", cause="must be axi")


def test_export_never_overwrites_the_driver(tmp_path, monkeypatch):
    export.run("compact", tmp_path, top="axi")
    monkeypatch.setattr(sources, "DRIVER", tmp_path / "driver")
    refuse(tmp_path, "export --out . --top axi --force", cause="same file")


def test_lint_target_of_the_checkout(tmp_path):
    fusesoc(CHECKOUT, LINT, tmp_path)


@pytest.mark.extended
@pytest.mark.parametrize("target", ["lint_ap_ctrl", "lint_engine"])
def test_other_lint_targets(tmp_path, target):
    fusesoc(CHECKOUT, f"--cores-root . run --target {target} signet --Falcon 1", tmp_path)


@pytest.mark.extended
def test_sim_target_of_an_export(tmp_path):
    export.run("tiny", tmp_path / "out", top="axi")
    printed = fusesoc(tmp_path / "out", SIM, tmp_path)
    assert "verify: result 0," in printed and "PASSED" in printed


def test_board_target_gives_vivado_every_file(tmp_path):
    fusesoc(CHECKOUT, BOARD.replace(" --target ", " --setup --target "), tmp_path)
    project = next(tmp_path.rglob("signet_soc_basys3_0.1.0.tcl"))
    script = project.read_text()
    read = [
        project.parent / name for name in re.findall(r"^read_\w+ .*?{?([^ {}]+)}?$", script, re.M)
    ]
    expected = [*design.rtl(design.engine()), "basys3.xdc"]
    assert sorted(path.name for path in read if path.is_file()) == sorted(
        Path(name).name for name in expected
    )
    assert "xc7a35tcpg236-1" in script and f"top {design.TOP}" in script
    assert (project.parent / "server.hex").read_bytes() == (
        design.IMAGES / "server.hex"
    ).read_bytes()


@pytest.mark.extended
def test_lint_target_of_the_board(tmp_path):
    fusesoc(CHECKOUT, "--cores-root . run --target lint basys3", tmp_path)
