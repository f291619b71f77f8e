# Needs only Python 3.11 or later. Everything else is installed into .venv on first use.
PYTHON ?= python3
BIN := .venv/bin
SOURCE := pyproject.toml requirements.txt

.PHONY: demo serve test lint lock

demo: .venv/installed
	@exec $(BIN)/phasemark demo $(if $(PORT),--port $(PORT))

serve: .venv/installed
	@exec $(BIN)/phasemark serve $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lock: $(BIN)/uv
	$(BIN)/uv pip compile $(LOCK) -o requirements.txt
	$(BIN)/uv pip compile $(LOCK) --extra dev --constraint requirements.txt -o requirements-dev.txt

LOCK := pyproject.toml --quiet --universal --no-header --no-annotate --python-version 3.11
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable .

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Phasemark needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/installed: $(SOURCE) | $(BIN)/uv
	$(INSTALL) --requirement requirements.txt
	@touch $@

.venv/installed-dev: $(SOURCE) requirements-dev.txt | $(BIN)/uv
	$(INSTALL) --requirement requirements-dev.txt
	@touch .venv/installed $@
