PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

# Tests start Python many times, and with no bytecode each start compiles the project again.
unexport PYTHONDONTWRITEBYTECODE

# Drills spend part of their time waiting, so they get one worker more than there are cores.
DRILL_WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

.PHONY: run tools test test-postgres drills soak check bench screenshots bundle bundle-test constraints

run: $(VENV)/.product
	$(BIN)/pitchleague demo $(ARGS)

tools: $(VENV)/.tools node_modules/.tools

test: tools
	$(BIN)/pytest -n auto --dist worksteal -m "not drill" $(ARGS)

test-postgres: tools
	$(BIN)/python -m tests.on_postgres -n auto --dist worksteal \
		-m "database and not drill and not sqlite_only" $(ARGS)

drills: tools
	$(BIN)/pytest -n $(DRILL_WORKERS) --dist loadgroup -m "drill and not soak" $(ARGS)

soak: tools
	$(BIN)/pytest -n auto --dist worksteal -m soak $(ARGS)
	$(BIN)/python -m tests.on_postgres -n auto --dist worksteal --ignore tests/browser \
		-m "sqlite_only and database and not drill" $(ARGS)

check: tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/django-admin check --settings tests.settings --pythonpath . --fail-level WARNING
	$(BIN)/django-admin makemigrations --settings tests.settings --pythonpath . --check --dry-run
	$(BIN)/django-admin spectacular --settings tests.settings --pythonpath . --validate --fail-on-warn >/dev/null
	npx --no biome check --error-on-warnings
	npx --no -- tsc --project .
	npx --no -- tsc --project tests

bench: tools
	$(BIN)/python -m tests.benchmarks

bundle: $(VENV)/.tools
	$(BIN)/python -m bundle.build

bundle-test: bundle
	$(BIN)/pytest -rP tests/bundle/under_wine.py $(ARGS)

screenshots: tools
	$(BIN)/pytest tests/browser/screenshots.py

constraints: $(VENV)/.tools
	$(BIN)/uv pip compile --quiet --universal --extra dev --no-header --no-annotate $(ARGS) \
		pyproject.toml --output-file constraints.txt

$(VENV)/.product: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12")'
	@echo "Installing Pitchleague in $(VENV), which takes a minute or two."
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.tools: $(VENV)/.product
	$(INSTALL) --editable ".[dev]"
	@touch $@

# Without Node.js this does nothing, and the tests that need it are skipped.
node_modules/.tools: package.json
	@if command -v npm >/dev/null; then npm install --no-audit --no-fund --no-package-lock && touch $@; fi
