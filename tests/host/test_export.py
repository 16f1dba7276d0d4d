"""The exported folder builds by itself, and replaces nothing unasked."""

import re
from dataclasses import replace

import pytest

from signet import InputError
from signet.flow import export, toolchain
from signet.spec import presets


def declared_parameters(module):
    return {name: int(value) for name, value in re.findall(r"parameter int (\w+) = (\d+)", module)}


def test_folder_builds_by_itself_with_the_preset_as_its_default(tmp_path):
    out = tmp_path / "new" / "my core"
    report = export.run(replace(presets.DEFAULT, parameters={"MaxAttempts": 1234}), out)
    written = {str(path.relative_to(out)) for path in out.rglob("*") if path.is_file()}
    assert written == set(report.json()["files"])
    assert "Apache License" in (out / "LICENSE").read_text()
    assert "create_clock" in (out / "signet_engine.xdc").read_text()

    assert "MaxAttempts = 1234" in next(out.rglob("signet_engine.sv")).read_text()
    arguments = ["--lint-only", "--top-module", "signet_engine", "-f", "signet.f"]
    toolchain.VERILATOR.run("verilator_bin", arguments, out)


@pytest.mark.parametrize("preset", presets.PRESETS, ids=lambda preset: preset.name)
def test_every_preset_lints_in_its_own_folder(tmp_path, preset):
    export.run(preset.name, tmp_path)
    top = next(tmp_path.rglob("signet_engine.sv")).read_text()
    assert declared_parameters(top) == {**presets.DEFAULT_PARAMETERS, **preset.parameters}
    arguments = ["--lint-only", "-Wall", "--top-module", "signet_engine", "-f", "signet.f"]
    toolchain.VERILATOR.run("verilator_bin", arguments, tmp_path)


def test_one_existing_file_stops_every_write(tmp_path):
    (tmp_path / "LICENSE").write_text("mine")
    (tmp_path / "notes").write_text("mine too")
    with pytest.raises(InputError, match="LICENSE exists"):
        export.run("compact", tmp_path)
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["mine", "mine too"]

    export.run("compact", tmp_path, force=True)
    assert (tmp_path / "LICENSE").read_text() != "mine"
    assert (tmp_path / "notes").read_text() == "mine too"


def test_destination_that_is_a_file(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="cannot write"):
        export.run("compact", tmp_path / "file", force=True)
    assert (tmp_path / "file").read_text() == "mine"


def test_parameter_that_the_engine_lacks(tmp_path):
    with pytest.raises(InputError, match="no parameter Missing"):
        export.run(replace(presets.DEFAULT, parameters={"Missing": 1}), tmp_path)
