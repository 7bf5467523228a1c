# What needs Python: its linters, and comparisons with the Python tools. Part of the top-level Makefile.

PYTHON_SOURCES = $(shell find pipelines testdata tools -name '*.py')
# Debian 12 has neither ruff nor transformers, so they come from conda-forge unless these name your own.
RUFF ?= $(or $(shell command -v ruff),$(BUILD)/conda/ruff/bin/ruff)
PYTHON ?= $(BUILD)/conda/peers/bin/python

.PHONY: lint-python python-peers

lint: lint-python

lint-python: $(filter $(BUILD)/%,$(RUFF)) | packages-lint
	@$(RUFF) check --quiet --no-cache --line-length 110 --select E,F,W,I,B,UP,ANN,SIM $(PYTHON_SOURCES)
	@$(RUFF) format --quiet --no-cache --line-length 110 --diff $(PYTHON_SOURCES)
	@mypy --strict --ignore-missing-imports --no-site-packages --no-error-summary \
		--cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)

# A prerequisite for every target that runs $(PYTHON).
python-peers: $(filter $(BUILD)/%,$(PYTHON))

$(BUILD)/conda/ruff/bin/ruff:
	@pipelines/setup/conda $(BUILD)/conda/ruff RUFF ruff

$(BUILD)/conda/peers/bin/python:
	@pipelines/setup/conda $(BUILD)/conda/peers PYTHON pytorch-cpu transformers chess gensim
