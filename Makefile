PYTHON ?= python3
BIN := .venv/bin
# Pinned so that test runs repeat; the package itself accepts a range.
TORCH := torch==2.13.0

.PHONY: demo test reader linker words relatedness vectors predictors

demo: .venv/.installed
	$(BIN)/thence analyze examples/en.txt examples/zh.txt --format table

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

# The recipes of the shipped models, such as: make reader DATA=folder OUT=folder
reader: .venv/.installed-dev
	$(BIN)/thence train reader labels/*-train* labels/*-written* \
		$(foreach lang,en zh,--dev labels/$(lang)-dev.jsonl.xz --test labels/$(lang)-test.jsonl.xz) \
		--data $(DATA) --out $(OUT) --steps 11000

linker: .venv/.installed-dev
	$(BIN)/thence train linker labels/timelines/*-train* labels/timelines/*-written* \
		$(foreach lang,en zh,--dev labels/timelines/$(lang)-dev.jsonl.xz --test labels/timelines/$(lang)-test.jsonl.xz) \
		--data $(DATA) --out $(OUT) --fresh

words: .venv/.installed-dev
	$(BIN)/thence train words --data $(DATA) --out $(OUT)

relatedness: .venv/.installed-dev
	$(BIN)/thence train relatedness labels/stories --data $(DATA) --out $(OUT)

$(OUT)/corpora.done: .venv/.installed-dev
	mkdir -p $(OUT)
	$(BIN)/thence train corpora --data $(DATA) --db $(OUT)/corpora.db
	touch $@

vectors: $(OUT)/corpora.done
	$(BIN)/thence train vectors labels/events/written.jsonl.xz --data $(DATA) --db $(OUT)/corpora.db \
		--out $(OUT) --compare

predictors: $(OUT)/corpora.done
	$(BIN)/thence train predictor --db $(OUT)/corpora.db --out $(OUT)/predictors --compare --vectors $(OUT)

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install -q $(TORCH) -e '.[dev,train,ray]'
	touch $@
