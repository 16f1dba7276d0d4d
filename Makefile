# Needs only Python 3.11 or later. Native tools install themselves on first use: docs/tools.md.
PYTHON ?= python3
BIN := .venv/bin
# A worker to a core. Each keeps to neighbouring tests, which share their builds.
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist worksteal
CHECKS := secrets timing faults fuzz proofs field netlist mutants coverage volume leakage

.PHONY: demo test test-all lint format $(CHECKS) generate sweep firmware clean

demo: .venv/installed
	$(BIN)/signet demo

test: .venv/installed-dev
	$(PYTEST) $(PYTEST_ARGS)

test-all: .venv/installed-dev
	$(PYTEST) --all-vectors --builds all $(PYTEST_ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m tools.lint_native

format: .venv/installed-dev
	$(BIN)/ruff format .

$(CHECKS): .venv/installed-dev
	$(BIN)/python -m verification.$@ $(ARGS)

generate: .venv/installed-dev
	$(BIN)/python -m tools.generate

sweep: .venv/installed-dev
	$(BIN)/python -m tools.standard_sweep $(ARGS)
	$(BIN)/python -m tools.generate

firmware: .venv/installed-dev
	$(BIN)/python -c 'from signet.flow.soc import firmware; firmware.main()'

clean:
	rm -rf .venv .mypy_cache .pytest_cache .ruff_cache build dist

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Signet needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
