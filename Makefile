PYTHON ?= python3
BIN := .venv/bin
# The tests already run on every core.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -rfEs -n 2 --dist loadfile
RULES_TESTS := tests/rules/test_rules.py tests/solver/test_keys.py
RULES_TESTS += tests/rules/test_dice_rules.py::test_a_broken_rule_is_refused_with_the_faces_that_showed_it
RULES_TESTS += tests/rules/test_dice_rules.py::test_the_quick_rule_written_as_a_function_gives_the_same_odds
RULES_TESTS += tests/rules/test_dice_rules.py::test_an_edited_file_is_a_new_rule
RULES_TESTS += tests/rules/test_dice_rules.py::test_odds_of_one_roll_follow_the_rule

.PHONY: install demo test test-slow test-plain lint lock wasm reference

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(PIP_FLAGS) --constraint requirements.lock --editable ".[train,dask,minari,openspiel,pgx,dev]"
	touch $@

demo: install
	$(BIN)/risus train --scenario crypt --side Cult --against typical --aim protect=Priest --out runs/cult
	$(BIN)/risus export --network runs/cult --out runs/cult-npc --force

# With no Chromium on the PATH, Playwright fetches its own. Tests that lack a browser are listed at the end as skipped.
test: install
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install --only-shell chromium || echo "No browser could be fetched."
	$(PYTEST) -m "not slow"

test-slow: install
	$(PYTEST) -m slow

# The rules as plain Python, which checks every index and shows the lines that no test reaches.
test-plain: install
	NUMBA_DISABLE_JIT=1 $(BIN)/coverage run --source=risus_gym/rules -m pytest -q $(RULES_TESTS)
	$(BIN)/coverage report --show-missing --skip-covered --fail-under=75

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins whatever .venv holds now. The +cpu tag is dropped, so that any build of that torch will do.
lock:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

# Rebuilds the shipped WebAssembly, if the engine's source has changed. Only this needs the linker.
wasm: install
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[wasm]"
	$(BIN)/python -m risus_lab.webassembly

reference: install
	$(BIN)/python -m risus_lab.reference
