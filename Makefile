PYTHON ?= python3
BIN := .venv/bin
# Packages are installed uncompiled, so that only the modules in use take that time, once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test lint format

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/ready
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

.venv/ready: pyproject.toml packages/multilingual/pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]" --editable packages/multilingual
	touch $@
