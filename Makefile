PYTHON ?= python3
MODEL = src/askance/sites/data/default.model
MESSAGES = src/askance/sites/data/messages.model
PAGES = src/askance/sites/data/pages.model
CONCEPTS = src/askance/concepts/fast.model
WORD_LISTS = src/askance/watch/knowledge/data

.PHONY: demo test lowest lint reference benchmarks model reader private

demo: .venv-demo/ready
	ASKANCE_HOME=.venv-demo/home .venv-demo/bin/askance check --offline \
		--input examples/sites.csv --facts created,tls_issuer --comments examples/comments.csv --as-of 2026-12-01
	@echo
	ASKANCE_HOME=.venv-demo/home .venv-demo/bin/askance check --offline \
		outlet-boots-sale.example --comments examples/comments.csv --as-of 2026-12-01

# The tests fill the cores already, so a library's own threads would only spin.
PYTEST = OMP_NUM_THREADS=1 $(<D)/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test: .venv-test/ready
	$(PYTEST)

# Between them, these use every dependency.
QUICK = tests/test_released.py tests/test_stored.py tests/files tests/text tests/store \
	tests/parallel tests/encoder tests/topics/test_summaries.py tests/concepts/test_fitting.py \
	tests/sites/test_pasted.py tests/sites/test_lookalikes.py tests/sites/lists tests/sites/online \
	tests/watch/alerts tests/watch/knowledge tests/watch/searches/test_opensearch.py \
	tests/server/test_accounts.py tests/server/test_durability.py tests/server/test_guards.py \
	tests/server/test_openid.py tests/community/test_uploads.py \
	tests/cli/test_check.py tests/cli/test_help.py tests/cli/test_model.py

# The store's tests are enough for PostgreSQL. Two Numbas would replace each other's kernels.
lowest: .venv-lowest/ready
	NUMBA_CACHE_DIR=$(CURDIR)/$(<D)/kernels $(PYTEST) -k "not postgresql or store" $(QUICK)

lint: .venv-test/ready
	.venv-test/bin/ruff check
	.venv-test/bin/ruff format --check
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports

reference: .venv-test/ready
	.venv-test/bin/python -m recipes.reference docs/commands.md

# These two need ASKANCE_DATA, and the first needs MALLET, wrk and PostgreSQL: see docs/benchmarks.md.
benchmarks: .venv-benchmarks/ready
	.venv-benchmarks/bin/python -m benchmarks

model: .venv-test/ready
	.venv-test/bin/python -m recipes.organisations "$${ASKANCE_DATA:?name the folder of data}" $(dir $(MODEL))organisations.tsv
	.venv-test/bin/python -m recipes.hosts "$$ASKANCE_DATA" $(dir $(MODEL))
	.venv-test/bin/python -m recipes.site_model "$$ASKANCE_DATA" $(MODEL)
	.venv-test/bin/python -m recipes.page_model "$$ASKANCE_DATA" $(PAGES)
	.venv-test/bin/python -m recipes.concept_model "$$ASKANCE_DATA" $(CONCEPTS)
	.venv-test/bin/python -m recipes.message_model "$$ASKANCE_DATA" $(MESSAGES)
	.venv-test/bin/python -m recipes.word_lists "$$ASKANCE_DATA" $(WORD_LISTS)

# It keeps each stage in build/reader, and goes on from there. Remove that to start afresh.
reader: .venv-recipes/ready
	.venv-recipes/bin/python -m recipes.reader build/reader

private: .venv-recipes/ready
	.venv-recipes/bin/python -m recipes.private build/private

EXTRAS_recipes = [recipes]
EXTRAS_test = [dev]
EXTRAS_benchmarks = [benchmarks]

.venv-%/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS_$*)"
	touch $@

# Each lower bound becomes a pin. uv installs them in seconds.
.venv-lowest/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --constraint constraints.txt uv
	grep -oE '[][a-z0-9-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' > $(@D)/lowest.txt
	$(@D)/bin/uv pip install --quiet --python $(@D) --constraint $(@D)/lowest.txt --editable ".[dev]"
	touch $@
