PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0
CPU_BUILDS ?= https://download.pytorch.org/whl/cpu/torch/

# `make setup UV=1` installs with uv, and `make setup CUDA=1` takes the usual registry's torch, which has CUDA on Linux.
VENV := $(if $(UV),uv venv --seed --allow-existing --python $(PYTHON),$(PYTHON) -m venv) .venv
INSTALL := $(if $(UV),uv pip install --python .venv,$(BIN)/pip install --no-compile) --quiet -c constraints.txt

.PHONY: setup dev demo test quick lint

setup: .venv/.installed
dev: .venv/.developing

# Where the CPU builds cannot be reached, the last install takes torch from the usual registry.
.venv/.installed: pyproject.toml constraints.txt
	$(VENV)
	$(if $(CUDA),,$(INSTALL) --no-deps $(TORCH) --find-links $(CPU_BUILDS) || true)
	$(INSTALL) $(TORCH) -e .
	touch $@

.venv/.developing: .venv/.installed
	$(INSTALL) -e '.[dev]'
	touch $@

# So small a corpus must lean on the word lists, which forgetting more of its own pairs teaches.
demo: setup
	@mkdir -p outputs
	@echo "Training outputs/demo on the bundled samples and the English word lists; the log is outputs/demo.log."
	@$(BIN)/python train.py data=demo model.head.forgetting=0.6 logger=none output_dir=outputs/demo overwrite=true \
		> outputs/demo.log 2>&1 || { cat outputs/demo.log; exit 1; }
	$(BIN)/lemmaflow lemmatize outputs/demo --text "The children didn't see the mice." --to tsv --tags

test: dev
	$(BIN)/pytest -n 2 --dist loadscope

quick: dev
	$(BIN)/pytest -n 2 --dist loadscope -m 'not slow'

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
