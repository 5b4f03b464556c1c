# make run      Serve the workbench and the API.
# make check    Run the static checks and the quick tests.
# make test     Run the static checks and all tests.
# make format   Apply ruff's fixes and formatting.
# make install  Set up the development environments.
# make lock     Pin the latest release of each dependency.
# make bench    Run the benchmarks.

BIN := .venv/bin
PYTHON_VERSION := $(shell cat .python-version)
PEER_PYTHON_VERSION := 3.12
LOCK := requirements/main.txt

# uv finds or downloads the interpreter that .python-version names. It is installed into .venv-uv.
UV := .venv-uv/bin/uv
export UV_SYSTEM_CERTS ?= true
INSTALL := $(UV) pip install --quiet --compile-bytecode --build-constraints $(LOCK)
COMPILE := $(UV) pip compile --quiet --upgrade --custom-compile-command "make lock"

# Every extra except umap: numba does not support the latest NumPy, so the UMAP tests run in .venv-umap.
DEV_EXTRAS := $(addprefix --extra ,cds cluster embeddings lightgbm lime networks parquet pyarg shap sklearn studies train xgboost)
UMAP_TESTS := tests/embeddings/test_building.py
QUICK_TESTS := $(addprefix tests/,dialogue io/test_findings.py test_doctests.py test_extras.py)

.PHONY: run check test lint format install lock bench

run: .venv/.run
	$(BIN)/argxai serve

check: lint
	$(BIN)/pytest --quiet $(QUICK_TESTS)

test: install lint
	@command -v "$${ARGXAI_CHROMIUM:-chromium}" >/dev/null || \
		{ echo "The browser tests need Chromium: apt-get install chromium, or set ARGXAI_CHROMIUM."; exit 1; }
	$(BIN)/pytest --fail-on-skip -n 2 --dist loadfile --no-fold-skipped
	.venv-umap/bin/pytest --fail-on-skip -m umap $(UMAP_TESTS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev
	$(BIN)/ruff check --fix --exit-zero .
	$(BIN)/ruff format .

install: .venv/.dev .venv-umap/.done tests/node_modules/.done

lock: | $(UV)
	$(COMPILE) --universal --python-version $(PYTHON_VERSION) pyproject.toml $(DEV_EXTRAS) --group bench --output-file $(LOCK)
	$(COMPILE) --universal --python-version $(PYTHON_VERSION) pyproject.toml --extra umap --group runner --output-file requirements/umap.txt
	$(COMPILE) --python-version $(PEER_PYTHON_VERSION) --group tsinterpret --output-file requirements/tsinterpret.txt
	npm update --prefix tests --package-lock-only --no-audit --no-fund

bench: .venv/.bench .venv-tsinterpret/.done
	$(BIN)/python -m benchmarks

# Runs outside the checkout, because pyenv's python3 fails if it lacks the version in .python-version.
$(UV):
	cd / && python3 -m venv "$(CURDIR)/.venv-uv"
	.venv-uv/bin/python -m pip install --quiet "uv>=0.14"

# Recreates an environment that was made before .python-version last changed.
.venv/.created .venv-umap/.created: .python-version | $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON_VERSION) $(@D)
	touch $@

# These are all the extras that the service and the workbench can use.
.venv/.run: pyproject.toml $(LOCK) .venv/.created
	$(INSTALL) --python .venv --constraints $(LOCK) pip --editable ".[cds,lightgbm,lime,parquet,shap,sklearn,xgboost]"
	$(BIN)/python -m compileall -q argxai api
	touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.run
	$(INSTALL) --python .venv --constraints $(LOCK) --requirements pyproject.toml $(DEV_EXTRAS) --group $*
	touch $@

.venv-umap/.done: pyproject.toml requirements/umap.txt .venv-umap/.created
	$(INSTALL) --python $(@D) --requirements requirements/umap.txt --editable .
	touch $@

.venv-tsinterpret/.done: requirements/tsinterpret.txt | $(UV)
	$(UV) venv --quiet --clear --no-project --python $(PEER_PYTHON_VERSION) $(@D)
	$(INSTALL) --python $(@D) --requirements $<
	touch $@

tests/node_modules/.done: tests/package.json tests/package-lock.json
	npm ci --prefix tests --no-audit --no-fund
	touch $@
