PYTHON ?= python3
MODEL ?= model
BIN := .venv/bin

# Values reach the shell through the environment, so any file name is safe.
export SEEDS DATA OUT MODEL TEXT_COLUMN LABEL_COLUMNS PART QUICK
EXPERIMENT = $(BIN)/python -m experiments.$(1) $(if $(SEEDS),--seeds="$$SEEDS") \
	$(if $(filter-out 0,$(QUICK)),--quick) $(if $(OUT),--out="$$OUT")
OWN_DATA = $(if $(DATA),--data="$$DATA") $(if $(TEXT_COLUMN),--text_column="$$TEXT_COLUMN") \
	$(if $(LABEL_COLUMNS),--label_columns="$$LABEL_COLUMNS")

.PHONY: help install test format docs-check notebook notebooks export reproduce-table3 \
	reproduce-table4 reproduce-ddccnn reproduce-depth ablations standard-split tune fusion distill \
	preset preset-transfer behaviour benchmark benchmark-text check-c-api

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-18s %s\n", $$1, $$2}' Makefile
	@echo
	@echo "Experiments take SEEDS=5, QUICK=1 and OUT=folder. Tables 3 and 4 take DATA=file or corpus."

install: .venv/with-experiments ## Create .venv, with the sentiment-zoo command in .venv/bin

reproduce-table3: install ## The separable CNN paper's Table 3, on ChnSentiCorp; FUSION=1 adds ours
	@$(call EXPERIMENT,table3) $(OWN_DATA) $(if $(filter-out 0,$(FUSION)),--fusion)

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

fusion: install ## The fusion models against the TF-IDF SVM, on six corpora
	@$(call EXPERIMENT,fusion)

distill: .venv/with-bert ## Fine-tune bert-base-chinese, and teach fusion_cnn with it
	@$(call EXPERIMENT,distill)

preset: .venv/with-preset ## Rebuild the preset general, in place, and score it
	@$(call EXPERIMENT,preset)

preset-transfer: .venv/with-preset ## Its recipe with each domain left out
	@$(call EXPERIMENT,preset_transfer)

behaviour: install ## Every architecture on negation, and the faithfulness of explain
	@$(call EXPERIMENT,behaviour)

benchmark: .venv/with-benchmark ## Speed against peers; PART=scoring, training, interfaces or scale
	@$(call EXPERIMENT,benchmark) $(if $(PART),--part="$$PART")

notebook: .venv/with-notebooks ## Open the notebooks in Jupyter
	$(BIN)/jupyter lab notebooks

notebooks: .venv/with-notebooks ## Run them all, and write the results to results/notebooks
	$(BIN)/jupyter nbconvert --execute --to html --output-dir "$${OUT:-results}/notebooks" notebooks/*.ipynb

docs-check: install ## Run the docs' examples
	@$(call EXPERIMENT,check_docs)

export: install ## Export MODEL=folder (default: model) to OUT=folder (default: serving)
	@$(BIN)/sentiment-zoo export --model "$$MODEL" --out "$${OUT:-serving}"

benchmark-text: install ## The segmenter against jieba
	@$(BIN)/python -m experiments.benchmark_text

check-c-api: install ## Run MODEL's export from C; needs cc and LIBTENSORFLOW=prefix
	@$(BIN)/python -m experiments.check_c_api --model="$$MODEL" --libtensorflow="$$LIBTENSORFLOW"

test: .venv/with-test ## Run ruff, mypy, import-linter and pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -q -n 2 --dist loadgroup

format: .venv/with-test ## Format the code, and sort its imports
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: pass PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/with-%: setup.cfg | $(BIN)/python
	@echo "Installing into .venv; TensorFlow is a large download." >&2
	$(BIN)/python -m pip install --quiet --editable ".[experiments,$*]"
	@touch $@ .venv/with-experiments
