"""The user's cache of tools, simulators and synthesis results, shared between processes."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

import platformdirs

from signet.spec.errors import ToolError

SETTING = "SIGNET_CACHE"
# Installed tools hold their own path, so a folder is filled in place and then marked.
_COMPLETE = ".complete"


def root() -> Path:
    return Path(os.environ.get(SETTING) or platformdirs.user_cache_path("signet")).absolute()


def fingerprint(*inputs: object) -> str:
    """Name a result after everything that it was made from."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def filled(name: str) -> Path | None:
    return root() / name if (root() / name / _COMPLETE).exists() else None


def entry(name: str, fill: Callable[[Path], None]) -> Path:
    """Return the cache folder `name`, which `fill` makes on first use, in one process only."""
    folder = root() / name
    complete = folder / _COMPLETE
    if complete.exists():
        return folder

    import filelock  # Slow to import, and a filled cache does not need it.

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{folder}.lock"):
            if not complete.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                complete.touch()
    except OSError as error:
        raise ToolError(f"cannot fill the cache ({SETTING} moves it): {error}") from error
    return folder


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def announce(message: str) -> None:
    """Say why a first use is slow."""
    print(f"signet: {message}", file=sys.stderr, flush=True)
