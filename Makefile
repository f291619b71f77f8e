# Needs only Python 3.11 or later. Everything else is installed into .venv on first use.
PYTHON ?= python3
BIN := .venv/bin
SOURCE := pyproject.toml requirements.txt

.PHONY: demo serve install test lint lock

demo: .venv/installed
	@exec $(BIN)/phasemark demo $(if $(PORT),--port $(PORT))

serve: .venv/installed
	@exec $(BIN)/phasemark serve $(if $(PORT),--port $(PORT))

install: .venv/installed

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
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# A hospital's proxy has its certificate in the system's store, where uv does not look unless told.
export UV_SYSTEM_CERTS ?= 1

# uv is several times faster, but only pip follows a mirror named in pip's own settings.
define install
@echo "Installing the libraries of $(1) into .venv"
@$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable . --requirement $(1) \
	|| { echo "Trying with pip instead, which is slower."; $(PIP) --editable . --requirement $(1); }
endef

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Phasemark needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@$(PIP) uv

.venv/installed: $(SOURCE) | $(BIN)/uv
	$(call install,requirements.txt)
	@touch $@

.venv/installed-dev: $(SOURCE) requirements-dev.txt | $(BIN)/uv
	$(call install,requirements-dev.txt)
	@touch .venv/installed $@
