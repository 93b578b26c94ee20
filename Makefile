# Every target installs what it needs into .venv, from the pinned versions in requirements/.
PYTHON ?= python3
BIN := .venv/bin
# The lock files are complete. Resolving again would bring back opencv-python, which needs libGL.
INSTALL := $(BIN)/pip install --disable-pip-version-check --no-deps
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
	--no-emit-package opencv-python
FRONTEND := $(shell find frontend -name node_modules -prune -o -type f -print)

.DELETE_ON_ERROR:
.PHONY: run test test-all lint bench lock install-dev

run: .venv/.run webapp/static/dist/site.js
	@exec $(BIN)/sowsight serve $(ARGS)

test: install-dev
	npm --prefix frontend test
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

test-all: lint test
	$(BIN)/pytest -m slow $(ARGS)

lint: install-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	SOWSIGHT_DATA=build/lint $(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix frontend run lint

bench: install-dev
	$(if $(DATABASE_URL),,.ci/with-servers) $(BIN)/python -m benchmarks $(if $(ONLY),--only $(ONLY)) $(ARGS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
lock:
	$(LOCK) pyproject.toml --group editable --output-file requirements/run.txt
	$(LOCK) --group dev --constraint requirements/run.txt --output-file requirements/dev.txt

install-dev: .venv/.dev webapp/static/dist/site.js

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else \
		"Sowsight needs Python 3.11, 3.12 or 3.13. Name one, as in: make run PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements/run.txt pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) --only-binary :all: --requirement requirements/run.txt
	$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/.dev: requirements/dev.txt .venv/.run
	$(INSTALL) --only-binary :all: --requirement requirements/dev.txt
	@touch $@

webapp/static/dist/site.js: $(FRONTEND) | .venv/.run
	$(BIN)/python hatch_build.py
