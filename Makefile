PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint wheel

run: .venv/app
	$(BIN)/ising

test: .venv/dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The wheel, installed by itself outside the checkout.
wheel: .venv/dev
	$(BIN)/python -m tests.installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -e ".[dev]"
	touch $@ .venv/app
