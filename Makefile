PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint envs/pins.txt

.PHONY: run demo test lint format setup

run: .venv/installed
	$(BIN)/snakemake --cores all $(ARGS)

demo: .venv/installed
	$(BIN)/snakemake --configfile config/demo.yaml --cores all $(ARGS)

test: .venv/installed
	$(BIN)/pytest $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

format: .venv/installed
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/snakefmt Snakefile workflow

setup: .venv/installed
	$(PIP) --editable '.[peers]' || echo "eflomal and kenlm need a C++ compiler; going on without them"

.venv/installed: pyproject.toml envs/pins.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) --editable '.[test]'
	touch $@
