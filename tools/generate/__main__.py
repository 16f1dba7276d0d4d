"""Rewrites whatever is stale."""

from signet.flow.sources import ROOT
from tools.generate import files

for path, text in files():
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")
        print(f"Wrote {path.relative_to(ROOT)}")
