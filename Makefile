PYTHON ?= python3
BIN := .venv/bin
# Packages are installed uncompiled, so without their bytecode every start would be slow.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := $(BIN)/python -m pytest
WORKERS := -n auto --maxprocesses 4 --dist worksteal
KERNELS := setup.py $(shell find tablegen bw -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')

.PHONY: play test test-page test-full test-huge test-vast test-checked test-installs \
	test-lowest test-firefox test-arm lint setup tools clean

# These two games start before the set-up is over, and the rest of it goes on behind them. The trap
# leaves Ctrl-C to the game.
play: .venv/$(if $(filter-out black-white teeko,$(GAME)),.product,.first-game)
	@nice -n 19 $(MAKE) .venv/.product >.venv/set-up.log 2>&1 </dev/null & \
	trap : INT; $(BIN)/python -m bw play $(GAME); status=$$?; \
	test -e .venv/.product || echo "Finishing the set-up." >&2; \
	wait $$! || { cat .venv/set-up.log >&2; exit 1; }; exit $$status

setup: .venv/.all-kernels
	@$(BIN)/python -m compileall -qq -j 0 -x /tests/ bw tablegen .venv/lib || true

# Installs what the tests and the linters need, so that several can then be run at once.
tools: .venv/.test .venv/.lint

test: .venv/.test
	$(PYTEST) $(WORKERS)

# The explorer's page, in Chromium.
test-page: .venv/.test
	$(PYTEST) $(WORKERS) tests/bw/explorer/page

# Builds the full-size tables, and checks them against the reference values.
test-full: .venv/.test
	$(PYTEST) -m full

# The same for Nine Men's Morris, whose table is first built unless it is there.
test-huge: .venv/.test
	$(BIN)/bw build nine-mens-morris
	BUILT_TABLES=$${BW_TABLES:-$$PWD/tables} $(PYTEST) -m huge -o faulthandler_timeout=0

# And for GAME, which is lasker-morris or morabaraba.
test-vast: .venv/.test
	$(BIN)/bw build $(GAME)
	BUILT_TABLES=$${BW_TABLES:-$$PWD/tables} $(PYTEST) -m vast -k $(GAME) -o faulthandler_timeout=0

# The suite again, on a copy whose kernels check every array access.
test-checked:
	PYTHON=$(PYTHON) scripts/test-checked.sh

# The same, and on the lowest versions that pyproject.toml allows.
test-lowest:
	PYTHON=$(PYTHON) scripts/test-lowest.sh

test-installs: .venv/.lint
	scripts/test-installs.sh

test-firefox: .venv/.test
	scripts/test-firefox.sh

# The kernels on 64-bit ARM, under qemu.
test-arm: .venv/.product
	scripts/test-arm.sh

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(filter %.pyx %.pxd %.pxi,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

clean:
	rm -rf .venv build dist *.egg-info
	find tablegen bw -name '*.so' -delete

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.platform == "win32" and "On Windows, use WSL: https://learn.microsoft.com/windows/wsl/install")'
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: name one, as in make PYTHON=python3.12")'
	@$(PYTHON) -m venv $$($(HAS_PIP) && echo --without-pip) .venv || (rm -rf .venv; exit 1)

# Putting pip in first would hold up all the rest, so the system's stands in, if it is new enough.
HAS_PIP = $(PYTHON) -c 'import pip, sys; sys.exit(int(pip.__version__.split(".")[0]) < 23)' 2>/dev/null
# Prints the requirements at a key of pyproject.toml.
REQUIREMENTS = $(BIN)/python -c 'import sys, tomllib; p = tomllib.load(open("pyproject.toml", "rb")); \
	lists = {"build": p["build-system"]["requires"], "run": ["pip", *p["project"]["dependencies"]], **p["project"]["optional-dependencies"]}; \
	print(*lists[sys.argv[1]], sep="\n")'
# By its own path: pyenv's wrapper does work of its own after pip, which fails if two do it at once.
SYSTEM_PIP = "$$($(PYTHON) -c 'import sys; print(sys.executable)')" -m pip --python $(BIN)/python
PIP = $(if $(shell test -x $(BIN)/pip && echo yes),$(BIN)/python -m pip,$(SYSTEM_PIP))
# Python compiles each module when it is first used, and most of them never are.
INSTALL = $(PIP) install --quiet --disable-pip-version-check --no-compile
COMPILE = $(BIN)/python setup.py --quiet build_ext --inplace

.venv/.first-game: pyproject.toml $(KERNELS) | $(BIN)/python
	@echo "Installing the dependencies and compiling the kernels; this takes about half a minute."
	@$(MAKE) --silent --jobs .venv/.run .venv/.first-game-kernels
	@touch $@

# All that this machine needs.
.venv/.product: .venv/.first-game
	@$(MAKE) --silent --jobs .venv/.command .venv/.later-kernels
	@touch $@

# A second --quiet hides a general caution about editable installs, but no error.
.venv/.command: .venv/.build
	BW_COMPILE=none $(INSTALL) --quiet --no-build-isolation --no-deps --editable .
	@touch $@

.venv/.first-game-kernels .venv/.later-kernels: .venv/.%-kernels: .venv/.build $(KERNELS)
	BW_COMPILE=$* $(COMPILE)
	@touch $@

# Those for other processors too.
.venv/.all-kernels: .venv/.product
	$(COMPILE)
	@touch $@

.venv/.test .venv/.lint: | .venv/.all-kernels
.venv/.build .venv/.run .venv/.test .venv/.lint: .venv/.%: pyproject.toml
	@$(REQUIREMENTS) $* > $@.txt
	$(INSTALL) --requirement $@.txt
	@touch $@
