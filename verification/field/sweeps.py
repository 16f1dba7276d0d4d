"""Benches that Verilator runs on every input."""

import hashlib
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from signet.flow import builder, sources
from verification.proofs.faults import Fault

_HERE = Path(__file__).parent

# The first is wrong on the boundaries between high parts, and the second on one product.
DIGEST_FAULT = Fault("decompose", " - blocks_t'(whole_q)", "")
PRODUCT_FAULT = Fault("lut_multiplier", "{a_i, a_q,", "{a_i, a_q == 77 && b_q == 154 ? ~a_q : a_q,")


def rtl() -> dict[str, bytes]:
    files = sources.read() | sources.read_ntt()
    del files["generated/signet_program.sv"]
    return files


def _compile(bench: Path, files: Mapping[str, bytes], work: Path) -> list[str]:
    """Return the command that runs it."""
    return [str(builder.bench(bench, files, work)), "+verilator+quiet"]


def field_digest(files: Mapping[str, bytes]) -> str:
    with TemporaryDirectory() as work:
        command = _compile(_HERE / "digest_sweep.sv", files, Path(work))
        with subprocess.Popen(command, stdout=subprocess.PIPE) as bench:
            assert bench.stdout is not None
            digest = hashlib.shake_128()
            while printed := bench.stdout.read(1 << 20):
                digest.update(printed)
    return digest.hexdigest(32)


def products(files: Mapping[str, bytes]) -> str:
    """Return "all right", or the first product that is not."""
    with TemporaryDirectory() as work:
        command = _compile(_HERE / "product_sweep.sv", files, Path(work))
        printed = subprocess.run(command, capture_output=True, text=True).stdout
    return printed.partition("\n")[0]
