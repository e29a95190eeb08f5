PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint envs/pins.txt

.PHONY: run ablation benchmarks demo claims figures test lint format setup

run: .venv/installed
	$(BIN)/snakemake --cores all $(ARGS)

ablation: .venv/installed
	$(BIN)/snakemake --cores all --config 'report_studies=[ablation]' $(ARGS)

demo: .venv/installed
	$(BIN)/snakemake --configfile config/demo.yaml --cores all $(ARGS)

benchmarks: .venv/installed
	$(BIN)/python benchmarks/speed.py $(ARGS)

claims: .venv/installed
	$(BIN)/snakemake all studies --cores all --configfile config/config.yaml config/claims.yaml
	for name in es-align es-en; do $(BIN)/snakemake all studies --cores all --configfile config/$$name.yaml || exit; done
	$(BIN)/python benchmarks/ciphers.py
	$(BIN)/python benchmarks/e_steps.py
	$(BIN)/python benchmarks/links.py
	$(MAKE) figures ARGS='claims results'

figures: .venv/installed
	$(BIN)/python docs/templates/render.py $(ARGS)

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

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
	$(BIN)/python docs/templates/keys.py > docs/config.md

setup: .venv/installed
	$(PIP) --editable '.[peers]' || echo "eflomal and kenlm need a C++ compiler; going on without them"

.venv/installed: pyproject.toml envs/pins.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) --editable '.[test]'
	touch $@
