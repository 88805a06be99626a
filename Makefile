PYTHON ?= python3
MODEL ?= model
BIN := .venv/bin

# Values reach the shell through the environment, so any file name is safe.
export SEEDS DATA OUT MODEL TEXT_COLUMN LABEL_COLUMNS PART QUICK
RUN = $(BIN)/python -m experiments.$(1) $(if $(SEEDS),--seeds="$$SEEDS") \
	$(if $(filter-out 0,$(QUICK)),--quick) $(if $(OUT),--out="$$OUT")
# The small networks train faster without oneDNN and on half the threads. BERT needs both.
HALF_THE_CORES = $$($(BIN)/python -c 'import os; print(max(os.cpu_count() // 2, 1))')
EXPERIMENT = TF_ENABLE_ONEDNN_OPTS=0 TF_NUM_INTRAOP_THREADS=$(HALF_THE_CORES) $(RUN)
OWN_DATA = $(if $(DATA),--data="$$DATA") $(if $(TEXT_COLUMN),--text_column="$$TEXT_COLUMN") \
	$(if $(LABEL_COLUMNS),--label_columns="$$LABEL_COLUMNS")

.PHONY: help install test format docs-check notebook notebooks export reproduce-table3 \
	reproduce-table4 reproduce-ddccnn reproduce-depth ablations standard-split tune fusion distill \
	bert imbalance teacher teach preset preset-scores topics report-figures \
	behaviour check-bert benchmark benchmark-text check-c-api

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

imbalance: install ## Calibration on star ratings, and at 95:5 and 99:1
	@$(call EXPERIMENT,imbalance)

bert: install ## Fine-tune bert on ChnSentiCorp's standard split
	@$(call RUN,bert)

distill: install ## Teach fusion_cnn with that model
	@$(call RUN,distill)

teacher: install ## Train the presets' teacher, a three-class bert, into results/teacher
	@$(call RUN,preset.teacher)

teach: install ## Have it label the taught texts that have no stored output yet
	@$(call RUN,preset.teach)

preset: install ## Rebuild the presets, in place, from those stored outputs
	@$(call EXPERIMENT,preset.student)

preset-scores: install ## Score them on domains left out, the unseen panel and the behaviour suite
	@$(call RUN,preset.scores)

topics: install ## The polarity of given aspects, and topics discovered with no word list
	@$(call EXPERIMENT,topics)

report-figures: install ## The coverage of the report's intervals, and its false alarms
	@$(call EXPERIMENT,report_figures)

behaviour: install ## Every architecture on negation, and the faithfulness of explain
	@$(call EXPERIMENT,behaviour)

benchmark: .venv/with-benchmark ## Speed against peers; PART=scoring, bert, training, interfaces or scale
	@$(call RUN,benchmark) $(if $(PART),--part="$$PART")

notebook: .venv/with-notebooks ## Open the notebooks in Jupyter
	$(BIN)/jupyter lab notebooks

notebooks: .venv/with-notebooks ## Run them all, and write the results to results/notebooks
	$(BIN)/jupyter nbconvert --execute --to html --output-dir "$${OUT:-results}/notebooks" notebooks/*.ipynb

docs-check: install ## Run the docs' examples
	@$(call RUN,check_docs)

export: install ## Export MODEL=folder (default: model) to OUT=folder (default: serving)
	@$(BIN)/sentiment-zoo export --model "$$MODEL" --out "$${OUT:-serving}"

benchmark-text: install ## The segmenter against jieba
	@$(BIN)/python -m experiments.benchmark_text

check-bert: .venv/with-benchmark ## bert's token ids and hidden states against Hugging Face's
	@$(call RUN,check_bert)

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
