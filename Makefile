PYTHON ?= python3
BIN := .venv/bin

.PHONY: conformance test test-slow lint

conformance: .venv/installed  ## Run the suite against the bundled runtime
	$(BIN)/skillgauge test $(ARGS)

test: .venv/installed  ## Run skillgauge's own tests
	$(BIN)/pytest -q -n auto -m "not slow" $(ARGS)

test-slow: .venv/installed  ## Mutants, whole runs, the Wasm spec tests, the browser
	$(BIN)/pytest -q -n auto -m slow -rs $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q conformance implementations
	touch $@
