"""The native tools: installed from conda-forge on first use, or the user's own."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from signet.flow import cache
from signet.spec.errors import InputError, SignetError, ToolError

SETTING = "SIGNET_TOOLS"

Argument = str | os.PathLike[str]

# How Verilator and Yosys quote an $error, with which the RTL refuses its parameters.
_ELABORATION_ERROR = re.compile(r"(?:%Error-USERERROR: .*?:\d+:\d+|\$error encountered): (.+)")
_ERROR = re.compile(r"(?i)\berror:|^%error")
_SUMMARY = re.compile(r"Exiting due to|see full log")


@dataclass(frozen=True)
class Toolset:
    """The programs for one job. Each set has its own folder, so a job installs only its own."""

    name: str
    description: str
    packages: tuple[str, ...]

    def identity(self) -> object:
        """Tell these tools from others, without installing or running them."""
        return _own_tools() or self.packages

    def environment(self) -> dict[str, str]:
        """Return the process's environment with these tools first on PATH."""
        environment = dict(os.environ)
        if not _own_tools():
            # It would mix another Verilator's files with ours.
            environment.pop("VERILATOR_ROOT", None)
        environment["PATH"] = os.pathsep.join([self._search_path(), *os.get_exec_path()])
        return environment

    def find(self, program: str) -> Path:
        found = shutil.which(program, path=self._search_path())
        if found is None:
            advice = f"correct or unset {SETTING}" if _own_tools() else "delete that folder"
            raise ToolError(f"{program} is not in {self._search_path()}: {advice}")
        return Path(found)

    def run(
        self,
        program: str,
        arguments: Sequence[Argument],
        cwd: Path | None = None,
        *,
        seconds: float | None = None,
    ) -> str:
        return execute(program, [self.find(program), *arguments], cwd, self.environment(), seconds)

    def _search_path(self) -> str:
        if own := _own_tools():
            return own
        # Conda packages hold their own path, so a cache that was moved gets a new set.
        name = f"tools/{self.name}-{cache.fingerprint(self.packages, str(cache.root()))}"
        return str(cache.entry(name, self._install) / "bin")

    def _install(self, prefix: Path) -> None:
        import asyncio  # Slow to import, and needed once.

        cache.announce(f"installing {self.description} from conda-forge into {prefix} (once)")
        try:
            with tempfile.TemporaryDirectory(dir=prefix, ignore_cleanup_errors=True) as downloads:
                asyncio.run(_solve_and_install(self.packages, prefix, Path(downloads)))
        except Exception as error:  # The installer's errors have no common base.
            cause = " ".join(str(error).split())
            raise ToolError(
                f"cannot install {self.description} ({SETTING} names your own tools): {cause}"
            ) from error
        _escape_gcc_specs(prefix)


VERILATOR = Toolset(
    "verilator",
    "Verilator, a C++ compiler and make",
    # FST waveforms need zlib and LZ4.
    ("verilator=5.052", "cxx-compiler=2", "make", "python>=3.11", "zlib", "lz4-c"),
)
YOSYS = Toolset("yosys", "Yosys", ("yosys=0.69",))
OPENSSL = Toolset("openssl", "OpenSSL", ("openssl>=3.5",))


def execute(
    name: str,
    command: Sequence[Argument],
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> str:
    """Run a program and return what it printed; a failure quotes its first error."""
    try:
        result = subprocess.run(
            command,
            cwd=cwd,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as error:
        raise ToolError(f"{name} did not end within {seconds} s") from error
    except OSError as error:
        raise ToolError(f"cannot run {name}: {error}") from error
    if result.returncode != 0:
        raise _failure(name, result)
    return result.stdout


def _own_tools() -> str:
    folders = os.environ.get(SETTING, "").split(os.pathsep)
    return os.pathsep.join(str(Path(folder).absolute()) for folder in folders if folder)


async def _solve_and_install(packages: Sequence[str], prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def _escape_gcc_specs(prefix: Path) -> None:
    """GCC's spec files get the folder's path unquoted, and would split it at a space."""
    path = os.fsencode(prefix)
    for specs in prefix.glob("lib/gcc/*/*/*specs"):
        specs.write_bytes(specs.read_bytes().replace(path, path.replace(b" ", b"\\ ")))


def _failure(program: str, result: subprocess.CompletedProcess[str]) -> SignetError:
    if refusal := _ELABORATION_ERROR.search(result.stdout):
        return InputError(refusal[1].strip())
    lines = [line.strip() for line in result.stdout.splitlines() if line.strip()]
    errors = [line for line in lines if _ERROR.search(line) and not _SUMMARY.search(line)]
    # Verilator also fails on warnings alone.
    warnings = [line for line in lines if line.startswith("%Warning")]
    cause = next(iter(errors or warnings or lines[-1:]), f"exit status {result.returncode}")
    failure = ToolError(f"{program} failed: {cause}")
    failure.add_note(result.stdout[-8000:])
    return failure
