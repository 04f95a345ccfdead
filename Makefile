# Every target first makes its own environment, pinned by constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
BROWSER := protolab/publish/browser

.PHONY: book pdf serve test lab lint bench pins clean

book: $(READY)
	$(BIN)/protolab build --strict

pdf: $(READY)
	$(BIN)/protolab build --strict --pdf

serve: book
	$(BIN)/protolab serve

test: $(READY)
	$(BIN)/pytest

lab: book
	$(BIN)/jupyter lab notebooks

lint: $(READY) $(BROWSER)/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BROWSER)/node_modules/.bin/biome ci --error-on-warnings
	$(BROWSER)/node_modules/.bin/tsc --project $(BROWSER)

$(BROWSER)/node_modules: $(BROWSER)/package-lock.json
	cd $(BROWSER) && npm ci --ignore-scripts --no-audit
	touch $@

# The peers get their own environment. UbuKit needs: make bench PYTHON=python3.12
# FASHION names the folder of Fashion-MNIST's IDX files, if it is not Debian's.
bench: .venv-bench/ready
	.venv-bench/bin/python -m tests.benchmarks $(ONLY)

.venv-bench/ready: pyproject.toml constraints.txt
	$(call environment,.venv-bench,12,bench)

# Keeps each pin that still fits. To renew them all: make pins UV_FLAGS=--upgrade
pins: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11.0 \
	  --only-binary :all: --no-binary minisom --no-annotate --quiet $(UV_FLAGS) \
	  --custom-compile-command "make pins" --output-file constraints.txt

$(BIN)/uv:
	$(MAKE) $(READY)

# Leaves notebooks/ and runs/, which may hold a reader's work.
clean:
	rm -rf _build

$(READY): pyproject.toml constraints.txt
	$(call environment,.venv,11,book$(COMMA)dev)

# Arguments: the folder, the least minor version of Python 3, and the extras.
COMMA := ,
define environment
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, $2) or sys.exit("This needs Python 3.$2 or later. Name one with PYTHON=python3.$2")'
	@$(PYTHON) -c 'import platform, sys; (sys.platform, platform.machine()) != ("darwin", "x86_64") or sys.version_info < (3, 14) or sys.exit("On an Intel Mac, Numba needs Python 3.13 or earlier. Name one with PYTHON=python3.13")'
	$(PYTHON) -m venv $1
	$1/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[$3]'
	touch $@
endef
