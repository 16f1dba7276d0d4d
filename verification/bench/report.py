"""How the checks of secrets and of timing end."""

import sys
from collections.abc import Mapping
from concurrent.futures import Future


class LeakError(Exception):
    pass


def report(jobs: Mapping[str, Future[str]]) -> None:
    """Print each job's result as it comes, and exit with an error if any found a leak."""
    leaks = 0
    for name, job in jobs.items():
        try:
            print(f"{name}: {job.result()}", flush=True)
        except LeakError as error:
            print(f"{name}: LEAK: {error}", flush=True)
            leaks += 1
    if leaks:
        sys.exit(f"{leaks} of {len(jobs)} leak.")
    print("No leak.")
