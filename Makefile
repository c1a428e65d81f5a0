PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-unit test-e2e test-avx2 lint

run: .venv/installed
	$(BIN)/streamlit run app.py

# Three processes keep two cores busy, since tests often wait for a page or the disk.
# They share the cores, so their libraries must not spin on them.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=passive $(BIN)/python -m pytest -n 3 --dist loadfile --no-loadscope-reorder

# In one run, the quick tests fill the gaps between the long ones.
test: .venv/installed-dev
	$(PYTEST)

test-unit test-e2e: test-%: .venv/installed-dev
	$(PYTEST) tests/$*

# The nets as a processor without VNNI, bf16 or AVX-512 runs them.
test-avx2: .venv/installed-dev
	ONEDNN_MAX_CPU_ISA=AVX2 ATEN_CPU_CAPABILITY=avx2 MKL_ENABLE_INSTRUCTIONS=AVX2 \
	$(BIN)/python -m pytest tests/e2e/test_int8.py tests/e2e/test_nets.py tests/e2e/test_sameness.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) install.py
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -e '.[dev]'
	touch $@
