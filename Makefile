PYTHON ?= python3
MODEL ?= model
BIN := .venv/bin

# Values reach the shell through the environment, so any file name is safe.
export SEEDS DATA OUT MODEL TEXT_COLUMN LABEL_COLUMNS
EXPERIMENT = $(BIN)/python -m experiments.$(1) $(if $(SEEDS),--seeds="$$SEEDS") \
	$(if $(filter-out 0,$(QUICK)),--quick) $(if $(OUT),--out="$$OUT")
OWN_DATA = $(if $(DATA),--data="$$DATA") $(if $(TEXT_COLUMN),--text_column="$$TEXT_COLUMN") \
	$(if $(LABEL_COLUMNS),--label_columns="$$LABEL_COLUMNS")

.PHONY: help install test format reproduce-table3 reproduce-table4 reproduce-ddccnn \
	reproduce-depth ablations standard-split tune export benchmark-text check-c-api

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-18s %s\n", $$1, $$2}' Makefile
	@echo
	@echo "Experiments take SEEDS=5, QUICK=1 and OUT=folder. Tables 3 and 4 take DATA=file or corpus."

install: .venv/installed ## Create .venv, with the sentiment-zoo command in .venv/bin

reproduce-table3: install ## The separable CNN paper's Table 3, on ChnSentiCorp
	@$(call EXPERIMENT,table3) $(OWN_DATA)

reproduce-table4: install ## Its Table 4, on a stand-in corpus or your own posts
	@$(call EXPERIMENT,table4) $(OWN_DATA)

reproduce-ddccnn: install ## The dual-channel paper's comparison (Figures 4 to 8)
	@$(call EXPERIMENT,ddccnn)

reproduce-depth: install ## Its Table 1: 8 to 56 layers, with and without the through channel
	@$(call EXPERIMENT,depth)

ablations: install ## Each part of the dual-channel CNN, and both readings of RegionConv
	@$(call EXPERIMENT,ablations)

standard-split: install ## ChnSentiCorp's standard split, on which others publish
	@$(call EXPERIMENT,standard_split)

tune: install ## The search behind the defaults, on validation rows
	@$(call EXPERIMENT,tune)

export: install ## Export MODEL=folder (default: model) to OUT=folder (default: serving)
	@$(BIN)/sentiment-zoo export --model "$$MODEL" --out "$${OUT:-serving}"

benchmark-text: install ## The segmenter against jieba, and the speed of the model in MODEL=folder
	@$(BIN)/python -m experiments.benchmark_text --model="$$MODEL"

check-c-api: install ## Run MODEL's export from C; needs cc and LIBTENSORFLOW=prefix
	@$(BIN)/python -m experiments.check_c_api --model="$$MODEL" --libtensorflow="$$LIBTENSORFLOW"

test: .venv/installed-test ## Run ruff, mypy and pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadgroup

format: .venv/installed-test ## Format the code, and sort its imports
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: pass PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: setup.cfg | $(BIN)/python
	@echo "Installing into .venv; TensorFlow is a large download." >&2
	$(BIN)/python -m pip install --quiet --editable ".[experiments]"
	@touch $@

.venv/installed-test: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[experiments,test]"
	@touch $@ .venv/installed
