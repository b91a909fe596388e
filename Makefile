PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --editable

# Without cached bytecode, each start compiles every dependency again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: .venv/demo.installed
	@$(BIN)/meclear-guard demo

test: .venv/dev.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/demo.installed: pyproject.toml | $(BIN)/uv
	$(INSTALL) '.[mem0,local]'
	@touch $@

.venv/dev.installed: pyproject.toml | $(BIN)/uv
	$(INSTALL) '.[mem0,local,postgres,server,eval,dev]'
	@touch $@ .venv/demo.installed
