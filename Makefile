PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= test,parsers,encoder
BIN := $(VENV)/bin
# The extras are in the stamp's name, so that asking for others installs them.
INSTALLED := $(VENV)/installed-$(EXTRAS)
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint envs/pins.txt

# pip compiles nothing here, so Python must keep what it compiles. Else each of a run's jobs starts seconds later.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run ablation news benchmarks demo claims figures test lint format setup

run: $(INSTALLED)
	$(BIN)/snakemake --cores all $(ARGS)

ablation: $(INSTALLED)
	$(BIN)/snakemake --cores all --configfile config/config.yaml config/ablation.yaml $(ARGS)

news: $(INSTALLED)
	$(BIN)/snakemake --configfile config/news.yaml --cores all $(ARGS)

demo: $(INSTALLED)
	$(BIN)/snakemake --configfile config/demo.yaml --cores all $(ARGS)

benchmarks: $(INSTALLED)
	$(BIN)/python benchmarks/speed.py $(ARGS)

claims: $(INSTALLED)
	$(BIN)/snakemake all studies --cores all --configfile config/config.yaml config/claims.yaml
	for name in controls peers; do $(BIN)/snakemake --cores all --configfile config/config.yaml config/$$name.yaml || exit; done
	for name in paper-scale es-commentary es-align es-en es-en-small; do $(BIN)/snakemake all studies --cores all --configfile config/$$name.yaml || exit; done
	$(MAKE) ablation ARGS=
	$(BIN)/python benchmarks/ciphers.py
	$(BIN)/python benchmarks/e_steps.py
	$(BIN)/python benchmarks/links.py
	$(MAKE) figures ARGS=

figures: $(INSTALLED)
	$(BIN)/python docs/templates/render.py $(ARGS)

# Idle threads of BLAS and OpenMP would spin, and take the core that the other worker needs.
test: $(INSTALLED)
	OPENBLAS_THREAD_TIMEOUT=4 OMP_WAIT_POLICY=passive $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/snakefmt Snakefile workflow
	$(BIN)/python docs/templates/keys.py > docs/config.md

setup: $(INSTALLED)
	$(PIP) --editable '.[peers]' || echo "eflomal and kenlm need a C++ compiler; going on without them"

$(INSTALLED): pyproject.toml envs/pins.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(PIP) --editable '.[$(EXTRAS)]'
	touch $@
