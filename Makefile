PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test quick lint

setup: .venv/.installed

# torch goes first and alone, so that a local or CPU-only build of that version is the one taken.
.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt torch==2.13.0
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@

demo: setup
	@mkdir -p outputs
	@echo "Training outputs/demo on the bundled samples; the log is outputs/demo.log."
	@$(BIN)/python train.py data=demo logger=none output_dir=outputs/demo overwrite=true > outputs/demo.log 2>&1 \
		|| { cat outputs/demo.log; exit 1; }
	echo "The children didn't see the mice." | $(BIN)/lemmaflow lemmatize outputs/demo --to tsv --tags

test: setup
	$(BIN)/pytest -n 2 --dist loadscope

quick: setup
	$(BIN)/pytest -n 2 --dist loadscope -m 'not slow'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
