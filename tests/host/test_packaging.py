"""A wheel, built by way of the source distribution, works outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

from signet.flow import sources
from signet.measure.energy import gates

CHECKOUT = Path(__file__).parents[2]


def test_installed_wheel_runs_the_demo_and_exports_the_rtl(tmp_path):
    site = tmp_path / "site packages"

    def run(*command):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", CHECKOUT)
    wheel = next(tmp_path.glob("dist/*.whl"))
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)

    found = run(sys.executable, "-c", "from signet import sources; print(sources.RTL)")
    assert Path(found.strip()).is_relative_to(site.resolve())
    assert "cycles" in run(site / "bin" / "signet", "demo").lower()
    assert "Falcon-512" in run(site / "bin" / "signet", "demo", "--preset", "falcon-tiny")
    assert "signet export" in run(site / "bin" / "signet", "explore", "--out", "study")
    assert (site / gates.SOURCE.relative_to(CHECKOUT / "src")).is_file()
    run(site / "bin" / "signet", "export", "--all-files", "--out", "core")
    for name, content in sources.read().items():
        assert (tmp_path / "core" / name).read_bytes() == content
