# Every target sets up what it needs in .venv. Only Python 3.11 or later and make are required;
# on Windows, targets other than run, test and lint also need a POSIX shell.
VENV := .venv
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
else
PYTHON ?= python3
BIN := $(VENV)/bin
endif
KERNEL_TESTS := tests/kernels/test_kernels.py tests/kernels/test_links.py tests/kernels/test_lockstep.py \
	tests/methods/counting tests/methods/test_cheapest.py
WINDOWS := $(VENV)/windows
WINE_HOME := WINEPREFIX=$(CURDIR)/$(WINDOWS)/wine
# Wine 8's own C library lacks functions that NumPy calls.
WINE := $(WINE_HOME) WINEDEBUG=-all WINEDLLOVERRIDES=ucrtbase=n,b wine
FUZZ_TESTS = $(shell find tests -name 'test_fuzz*.py')

.PHONY: run test lint test-checked test-generic test-wine under-wine fuzz faults soak bench bench-all clean

run: $(VENV)/.core  ## solve a puzzle
	$(BIN)/dancing pentominoes -s -z --limit 1

test: $(VENV)/.dev  ## run the tests
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.dev  ## check style and types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test-checked: $(VENV)/.dev  ## test the kernels with every index checked
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n auto $(KERNEL_TESTS)

test-generic: $(VENV)/.dev  ## test the kernels as compiled for a CPU with no extensions
	NUMBA_CPU_NAME=generic $(BIN)/pytest -q -n auto $(KERNEL_TESTS)

test-wine:  ## `make run test` with Python and make for Windows, under Wine
	@if command -v wine >/dev/null && command -v micromamba >/dev/null; then $(MAKE) under-wine; \
	else echo "skipped: test-wine needs wine, and micromamba to install Python for Windows"; fi

fuzz: $(VENV)/.dev  ## fuzz every reader at length
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -q -n auto $(FUZZ_TESTS)

faults: $(VENV)/.dev  ## kill and resume 200 searches
	FAULT_ROUNDS=200 $(BIN)/pytest -q -n auto tests/search/test_faults.py

soak: $(VENV)/.dev $(VENV)/.bench  ## random problems of every kind, and then 1,000 kills
	$(BIN)/python -m tests.soak $(ARGS)
	$(BIN)/python -m tests.soak --size large $(ARGS)
	$(BIN)/python -m tests.soak --weights --problems 100000
	$(BIN)/python -m tests.soak --weights --size large --problems 5000
	$(BIN)/python -m tests.soak --size symmetric
	$(BIN)/python -m tests.soak_plans
	$(BIN)/python -m tests.soak_tilings
	FAULT_ROUNDS=250 $(BIN)/pytest -q -n auto tests/search/test_faults.py

bench: $(VENV)/.bench  ## the speed suite; PEERS=folder adds Knuth's programs, ARGS=--help says more
	$(BIN)/python -m tests.bench.speed $(ARGS)

bench-all: bench  ## and every other measurement in docs/performance.md
	for topic in knuth commands counting breakdowns symmetry hard agreement cheapest rosters \
			sudoku grades setting puzzles polyforms large growth limits parallel scheduler; do \
		$(BIN)/python -m tests.bench.$$topic || exit 1; \
	done

clean:
	rm -rf $(VENV)

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q dancing
	echo done > $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[$*]"
	$(BIN)/python -m compileall -q dancing
	echo done > $@

# Under Wine 8, Python's streams must be pipes. A process that Wine has only half started would
# hold ours open for ever, so all that are left are ended.
under-wine: $(WINDOWS)/.ready
	(trap '$(WINE_HOME) wineserver -k' EXIT; \
		env -u SHELL PIP_CONSTRAINT=$(WINDOWS)/constraints.txt $(WINE) \
		$(WINDOWS)/python/Library/mingw-w64/bin/mingw32-make.exe run test \
		VENV=$(WINDOWS)/venv PYTHON=$(WINDOWS)/python/python.exe) </dev/null 2>&1 | cat
under-wine: SHELL := bash
under-wine: .SHELLFLAGS := -o pipefail -c

# Wine 8 cannot run a later Python, or the latest typer.
# Dask waits for a clock as coarse as that of Windows.
$(WINDOWS)/.ready: Makefile
	rm -rf $(WINDOWS)
	micromamba create -q -y -p $(CURDIR)/$(WINDOWS)/python --platform win-64 -c conda-forge \
		python=3.11 m2w64-make
	echo typer==0.20.0 > $(WINDOWS)/constraints.txt
	echo "import time; time.time = lambda fine=time.time: round(fine(), 2)" \
		> $(WINDOWS)/python/Lib/sitecustomize.py
	$(WINE) winecfg -v win10
	echo done > $@
