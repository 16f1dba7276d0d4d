"""Gathers a result for each build, and measures on Dask those that nobody has."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace
from tqdm import tqdm

from signet.flow import cache
from signet.measure.explore import measure, results
from signet.measure.explore.answers import Vectors
from signet.measure.explore.results import Result
from signet.measure.explore.space import Build
from signet.spec.errors import SignetError, ToolError

_CONNECT_SECONDS = 10


class Workers(NamedTuple):
    scheduler: str | None = None  # without one, they are processes on this machine
    jobs: int | None = None


def run(
    builds: Sequence[Build], known: Sequence[Result], vectors: Path | None, workers: Workers
) -> list[Result]:
    """Take a build's result from the cache, or else from `known`, even if stale, or measure it."""
    wanted: dict[str, Build] = {}
    for build in builds:
        wanted.setdefault(build.key, build)
    stale_first = sorted(known, key=lambda each: not each.stale)
    found = {each.build.key: each for each in stale_first if not each.failure}
    for key, build in wanted.items():
        fresh = key in found and not found[key].stale
        if not fresh and (kept := results.cached(build, public_vectors=vectors is not None)):
            found[key] = kept
    if missing := [build for key, build in wanted.items() if key not in found]:
        for result in _measured(missing, Vectors.read(vectors) if vectors else None, workers):
            results.keep(result)
            found[result.build.key] = result
    # No job routes, so a newer result for the same design would otherwise hide its clock.
    routed = {each.build.key: each.routed for each in known if each.routed and not each.stale}
    return [
        replace(found[key], build=build, routed=routed.get(key, found[key].routed))
        for key, build in wanted.items()
    ]


def _measured(builds: list[Build], public: Vectors | None, workers: Workers) -> Iterator[Result]:
    from distributed import as_completed  # Slow to import.

    with _client(workers, len(builds)) as client:
        cache.announce(f"measuring {len(builds)} of the builds, for some minutes each (once)")
        jobs = {
            client.submit(measure.run, build, build.rtl_hash(), public, pure=False): build
            for build in builds
        }
        for job in tqdm(as_completed(jobs), total=len(jobs), unit="build", disable=None):
            try:
                yield job.result()
            except Exception as error:  # Also a worker that died of this job.
                cause = str(error) if isinstance(error, SignetError) else repr(error)
                yield Result(jobs[job], jobs[job].rtl_hash(), failure=cause)


@contextmanager
def _client(workers: Workers, most_jobs: int) -> Iterator[Any]:
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        if workers.scheduler:
            try:
                client = stack.enter_context(Client(workers.scheduler, timeout=_CONNECT_SECONDS))
            except (OSError, ValueError) as error:
                raise ToolError(f"no Dask scheduler at {workers.scheduler}: {error}") from error
            if not client.nthreads():
                cache.announce("the scheduler has no worker yet: waiting for one")
        else:
            cluster = LocalCluster(
                n_workers=min(workers.jobs or os.cpu_count() or 1, most_jobs),
                threads_per_worker=1,
                memory_limit=0,
                dashboard_address="127.0.0.1:0",
                silence_logs=logging.CRITICAL,
            )
            client = stack.enter_context(Client(stack.enter_context(cluster)))
            client.run(_hush)
        yield client


def _hush() -> None:
    """A worker's own progress would garble the sweep's."""
    sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
