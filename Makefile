# Every target sets up what it needs in .venv. Only Python 3.11 or later and make are required.
PYTHON ?= python3
BIN := .venv/bin
KERNEL_TESTS := tests/kernels/test_kernels.py tests/kernels/test_links.py tests/kernels/test_lockstep.py \
	tests/methods/counting tests/methods/test_cheapest.py
WINDOWS := $(CURDIR)/.venv/windows
FUZZ_TESTS = $(shell find tests -name 'test_fuzz*.py')

.PHONY: run test lint test-checked test-generic test-wine fuzz faults soak bench bench-all clean

run: .venv/.core  ## solve a puzzle
	$(BIN)/dancing pentominoes -s -z --limit 1

test: .venv/.dev  ## run the tests
	$(BIN)/pytest -q -n auto

lint: .venv/.dev  ## check style and types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test-checked: .venv/.dev  ## test the kernels with every index checked
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n auto $(KERNEL_TESTS)

test-generic: .venv/.dev  ## test the kernels as compiled for a CPU with no extensions
	NUMBA_CPU_NAME=generic $(BIN)/pytest -q -n auto $(KERNEL_TESTS)

ifeq ($(shell command -v wine >/dev/null && command -v micromamba),)
test-wine:
	@echo "skipped: test-wine needs wine, and micromamba to install Python for Windows"
else
test-wine: .venv/.dev $(WINDOWS)/.ready  ## test with Python for Windows, under Wine
	WINEPREFIX=$(WINDOWS)/wine WINDOWS_PYTHON=$(WINDOWS)/python/python.exe \
		$(BIN)/pytest -q tests/test_windows.py
endif

fuzz: .venv/.dev  ## fuzz every reader at length
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -q -n auto $(FUZZ_TESTS)

faults: .venv/.dev  ## kill and resume 200 searches
	FAULT_ROUNDS=200 $(BIN)/pytest -q -n auto tests/search/test_faults.py

soak: .venv/.dev  ## a million random problems (ARGS=--help says more), and then 1,000 kills
	$(BIN)/python -m tests.soak $(ARGS)
	FAULT_ROUNDS=250 $(BIN)/pytest -q -n auto tests/search/test_faults.py

bench: .venv/.bench  ## the speed suite; PEERS=folder adds Knuth's programs, ARGS=--help says more
	$(BIN)/python -m tests.bench.speed $(ARGS)

bench-all: bench  ## and every other measurement in docs/performance.md
	for topic in commands counting symmetry hard agreement cheapest rosters sudoku grades setting \
			puzzles polyforms large limits parallel; do \
		$(BIN)/python -m tests.bench.$$topic || exit 1; \
	done

clean:
	rm -rf .venv

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q dancing
	touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[$*]'
	$(BIN)/python -m compileall -q dancing
	touch $@

# Wine 8 cannot run a later Python or typer.
$(WINDOWS)/.ready: pyproject.toml | $(BIN)/python
	rm -rf $(WINDOWS)
	micromamba create -q -y -p $(WINDOWS)/python --platform win-64 -c conda-forge python=3.11
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --only-binary=:all: \
		--target $(WINDOWS)/python/Lib/site-packages --platform win_amd64 --python-version 3.11 \
		. typer==0.16.0 colorama
	WINEPREFIX=$(WINDOWS)/wine WINEDEBUG=-all wine winecfg -v win10
	touch $@
