# Each target sets up what it needs in $(VENV), and needs only Python 3.11 or newer (lint needs Node.js too).
# ARGS goes to the program: make demo ARGS=--autoplay, or make test ARGS="-k undo".

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# The tools are compiled as they are first used. Without the cache, every process of a test would do it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo test test-engines test-vm test-pi test-emulator emulator test-kit kit lint bench fuzz life clean

help:
	@echo "make demo    play on a simulated board, in a browser"
	@echo "make test    run the tests"
	@echo "make test-engines   try the page in WebKit and Firefox (see docs/evidence.md)"
	@echo "make test-emulator  run the firmware on an emulated Pico (needs Debian: see docs/serial-protocol.md)"
	@echo "make test-kit       check the kit's board and parts (needs KiCad: see docs/evidence.md)"
	@echo "make kit     make the default kit's files and pictures again"
	@echo "make test-vm run the installer and the service in a virtual machine (see docs/evidence.md)"
	@echo "make test-pi run the matrix and hall builds on an emulated Pi (see docs/evidence.md)"
	@echo "make lint    check the style, the types and the imports"
	@echo "make bench   run the benchmarks"
	@echo "make fuzz    feed the parsers arbitrary input, for two minutes each"
	@echo "make life    simulate a family's evenings with the whole daemon, for half an hour"
	@echo "make clean   remove the virtual environment"

demo: $(VENV)/has-demo
	@exec $(BIN)/maya-bridge demo $(ARGS)

test: $(VENV)/has-test
	$(BIN)/python -m pytest --numprocesses=4 --dist=worksteal $(ARGS)

test-engines: $(VENV)/has-test-engines
	xvfb-run --auto-servernum --server-args='-screen 0 1100x1100x24' \
		$(BIN)/python -m pytest --numprocesses=2 tests/web/engines $(ARGS)

test-emulator: emulator
	$(BIN)/python -m pytest --numprocesses=2 --dist=worksteal tests/emulator $(ARGS)

test-vm: emulator
	$(BIN)/python -m tests.vm $(ARGS)

test-pi: $(VENV)/has-test
	$(BIN)/python -m tests.pi $(ARGS)

emulator: $(VENV)/has-test
	PYTHON=$(abspath $(BIN))/python tests/emulator/build.sh

test-kit: emulator $(VENV)/has-test-kit
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile tests/kit/made $(ARGS)

kit: $(VENV)/has-test
	$(BIN)/python -m docs.figures.redraw
	/usr/bin/python3 -m hw.kit --replace hw/kit/5x5
	$(BIN)/python -m docs.figures.renders

lint: $(VENV)/has-lint node_modules/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy systemd/needs.py
	$(BIN)/lint-imports
	npm run --silent lint

bench: $(VENV)/has-test $(if $(filter pico,$(or $(ARGS),pico)),emulator)
	$(BIN)/python -m tests.benchmarks $(ARGS)

fuzz: $(VENV)/has-fuzz
	for parser in $(or $(ARGS),record trace settings calibration serial backup database rows); do \
		$(BIN)/python -m tests.fuzzing $$parser || failed=1; done; exit $${failed:-0}

life: $(VENV)/has-test
	$(BIN)/python -m tests.life $(ARGS)

clean:
	rm -rf .venv .emulator .vm node_modules

$(VENV)/has-pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "This needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/has-demo: pyproject.toml constraints.txt | $(VENV)/has-pip
	$(INSTALL) --editable .
	@touch $@

$(VENV)/has-test $(VENV)/has-test-engines $(VENV)/has-test-kit $(VENV)/has-lint $(VENV)/has-fuzz: $(VENV)/has-%: pyproject.toml constraints.txt | $(VENV)/has-pip
	$(INSTALL) --no-compile --editable '.[$*]'
	@touch $@

node_modules/has-lint: package.json
	@command -v npm >/dev/null || { echo "Checking the page's JavaScript needs Node.js 18.18 or newer, with npm." >&2; exit 1; }
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@
