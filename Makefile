PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint

setup: .venv/.installed

# torch goes first and alone, so that a local or CPU-only build of that version is the one taken.
.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt torch==2.13.0
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@

demo: setup
	$(BIN)/python train.py output_dir=outputs/demo overwrite=true
	echo "I saw a saw, and the children left the leaves on the left." | $(BIN)/lemmaflow lemmatize outputs/demo/model.lemmaflow --to tsv

test: setup
	$(BIN)/pytest -n 2 --dist loadscope

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
