"""The Python examples of a page of the manual run, in order, as one program."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "page", ["python.md", pytest.param("masking.md", marks=pytest.mark.extended)]
)
def test_examples(monkeypatch, tmp_path, page):
    text = (DOCS / page).read_text()
    examples = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert examples
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(examples), page, "exec"), {})
