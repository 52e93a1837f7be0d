PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test docs

install: .venv/.installed

demo: install
	$(BIN)/wordometer demo

test: .venv/.installed-for-tests
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python -m compileall -q wordometer docs_db  # once, and not in each process that the tests start
	$(BIN)/pytest --numprocesses auto --dist loadfile

# Rewrites docs/commands.md from the commands' help.
docs: install
	$(BIN)/python -m wordometer.cli.reference > docs/commands.md

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.installed-for-tests: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,lsl,neon]'
	touch $@ .venv/.installed
