# Each target sets up what it needs in .venv. Only python3 (3.11 or later) and make are assumed.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(CURDIR)/.cache/tools/bin:$(PATH)
# The tests start hundreds of processes, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all torture lint format generate generate-python bench tools

demo: .venv/installed
	$(BIN)/python examples/demo.py

test: .venv/installed
	$(BIN)/pytest -n 3 $(ARGS)

# Adds the slow tests, those that need programs beyond Python, and a second run on PostgreSQL of
# those that depend on the store.
test-all: test tools
	$(BIN)/pytest -n 3 --dist loadfile -m "slow or tools" $(ARGS)
	$(BIN)/pytest -n 3 --store postgres tests/service tests/store tests/gateway tests/memory $(ARGS)

# The fault tests at length. A failure's seed, record and database stay in .cache/faults.
torture: .venv/installed tools
	TORTURE=10 $(BIN)/pytest -q -m "not tools" tests/faults $(ARGS)
	TORTURE=3 $(BIN)/pytest -q -m tools tests/faults $(ARGS)
	$(BIN)/pytest -q -m "slow and not tools" --store postgres tests/service tests/gateway $(ARGS)
	$(BIN)/pytest -q -s -m tools tests/store/postgres/test_faults.py \
		--hub-kills 100 --hub-freezes 5 --database-restarts 10 --failovers 10 $(ARGS)

lint: .venv/installed
	$(BIN)/python -m tools.generate --check
	$(BIN)/buf lint
	$(BIN)/python -m tools.releases
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed
	$(BIN)/buf format --write proto
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Adds the stubs of the other languages, which need their toolchains.
generate: generate-python
	$(BIN)/python -m tools.languages

generate-python: .venv/installed
	$(BIN)/python -m tools.generate

bench: .venv/installed tools
	$(BIN)/python -m bench $(ARGS)

tools:
	tools/install-programs

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev,bench]"
	touch $@
