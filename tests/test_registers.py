"""What the SystemRDL file generates is fresh, and agrees with the engine's codes."""

import runpy
from pathlib import Path

from peripheral import REGS, Result

from signet.ports import Op, Status

CHECKOUT = Path(__file__).parents[1]


def test_generated_files_are_fresh():
    generated = runpy.run_path(str(CHECKOUT / "scripts" / "registers.py"))["generate"]()
    assert len(generated) == 4
    for name, text in generated.items():
        assert "Do not edit" in text.partition("\n")[0]
        assert (CHECKOUT / name).read_text() == text, f"run scripts/registers.py for {name}"


def test_codes_are_the_engines():
    for op in Op:
        assert REGS[f"OP_{op.name}"] == op
    for status in Status:
        assert REGS[f"RESULT_{status.name}"] == status
        if status > Status.OK:
            assert Result(-status).name == status.name.replace("BAD_COMMAND", "UNSUPPORTED")
