"""Runs a group's test on the RTL as it is, and then on each of its mutants."""

import pytest

from verification import suite
from verification.mutants import table


def failures(group: table.Group, rtl: dict[str, str]) -> list[str | None]:
    """For each mutant, the test that failed first and why, or None if the mutant survived."""
    with (
        suite.rtl_with(rtl),
        suite.simulators_built_with(),
        pytest.MonkeyPatch.context() as patch,
    ):
        if group.case:
            patch.setenv("COCOTB_TEST_FILTER", group.case)

        def run(number: int) -> suite.Outcome:
            patch.setenv(table.SWITCH, str(number))
            return suite.run(group.build, [group.test], ["-x", "-k", group.keywords])

        run(0).require_passed()
        return [_describe(group, run(mutant.number)) for mutant in group.mutants]


def _describe(group: table.Group, outcome: suite.Outcome) -> str | None:
    for name, reason in outcome.failed.items():
        name = name.replace(f"[{group.build}]", "").replace(f"{group.build}-", "")
        return f"{name}: {group.case or reason}"
    return None
