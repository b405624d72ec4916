# Each of demo and test creates its own environment. All they need is Python 3.10 or later.
PYTHON ?= python3
# The tests of an extra that is not listed here are skipped.
EXTRAS ?= dev,wordnet,zh,dask
# Installed first, to choose a build of PyTorch for the transformers extra.
TORCH ?=

DEMO := .venv
TEST := .venv-test
comma := ,
TEST_READY := $(TEST)/installed-$(subst $(comma),-,$(EXTRAS))

.PHONY: demo test lint test-environment

demo: $(DEMO)/installed
	@$(DEMO)/bin/eventcoref annotate examples/story.txt

test: test-environment
	$(TEST)/bin/python -m workflows.base en_core_web_md
	$(TEST)/bin/python -m pytest --numprocesses 2 --dist loadfile

lint: test-environment
	$(TEST)/bin/ruff check .
	$(TEST)/bin/ruff format --check .
	$(TEST)/bin/mypy --strict

test-environment: $(TEST_READY)

$(DEMO)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEMO)
	$(DEMO)/bin/python -m pip install --quiet --editable .
	@touch $@

$(TEST_READY): pyproject.toml
	$(PYTHON) -m venv $(TEST)
	$(if $(TORCH),$(TEST)/bin/python -m pip install --quiet "$(TORCH)")
	$(TEST)/bin/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	@touch $@
