"""Rewrites the generated RTL of a checkout: `python -m signet.microcode [RTL_FOLDER]`."""

import sys
from pathlib import Path

from signet.microcode.assemble import generated_files

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "rtl")
for name, text in generated_files().items():
    (folder / name).write_text(text)
