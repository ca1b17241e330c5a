PYTHON ?= python3
WORKERS ?= 14
BIN := .venv/bin

.PHONY: demo test lint weights

demo: .venv/installed
	$(BIN)/shapeseek demo

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

weights: .venv/installed
	$(BIN)/shapeseek train $(or $(DATA),$(error Name the training sets: make weights DATA=FOLDER)) \
		--scratch compact --out build/compact --workers $(WORKERS) \
		--hold-out aws-retail --hold-out pmndrs --hold-out polyhaven --hold-out servicesim
	cp build/compact/model.safetensors shapeseek/model/compact/

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
