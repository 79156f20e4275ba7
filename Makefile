PYTHON ?= python3
MODEL = src/askance/sites/data/default.model
CONCEPTS = src/askance/concepts/default.model
WORD_LISTS = src/askance/watch/knowledge/data

.PHONY: demo test lint benchmarks model

demo: .venv-demo/ready
	ASKANCE_HOME=.venv-demo/home .venv-demo/bin/askance check --offline \
		--input examples/sites.csv --comments examples/comments.csv --as-of 2026-12-01
	@echo
	ASKANCE_HOME=.venv-demo/home .venv-demo/bin/askance check --offline \
		outlet-boots-sale.example --comments examples/comments.csv --as-of 2026-12-01

# The tests fill the cores already, so a library's own threads would only spin.
test: .venv-test/ready
	OMP_NUM_THREADS=1 .venv-test/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv-test/ready
	.venv-test/bin/ruff check
	.venv-test/bin/ruff format --check
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports

# These two need ASKANCE_DATA, and the first needs MALLET, wrk and PostgreSQL: see docs/benchmarks.md.
benchmarks: .venv-benchmarks/ready
	.venv-benchmarks/bin/python -m benchmarks

model: .venv-test/ready
	.venv-test/bin/askance model rebuild "$${ASKANCE_DATA:?name the folder of data}" --out $(MODEL)
	.venv-test/bin/askance concepts rebuild "$$ASKANCE_DATA" --out $(CONCEPTS)
	.venv-test/bin/python recipes/word_lists.py "$$ASKANCE_DATA" $(WORD_LISTS)

EXTRAS_test = [dev]
EXTRAS_benchmarks = [benchmarks]

.venv-%/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS_$*)"
	touch $@
