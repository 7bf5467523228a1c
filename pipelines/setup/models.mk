# Makes each shipped model again from the public files in DATA. Part of the top-level Makefile. The result is in
# runs/model-NAME, with its scores, and pipelines/models/NAME.md is its card.

.PHONY: model-value model-human model-gpt model-puzzles

RELEASE_2 := runs/release-2/pipelines/models
in_data = $(call shell_word,$(addprefix $(DATA_FOLDER)/,$1))
remake = +@$(MAKE) -f pipelines/$1.mk BIN=$(BUILD)/bin OUT=runs/$@$2

$(RELEASE_2):
	mkdir -p runs/release-2
	git archive a10ea0b pipelines/models | tar -x -C runs/release-2

model-value: $(TOOLS) ## Make the shipped value network again (DATA=DIR)
	$(call remake,value) DATA=$(REAL_GAMES) network

HUMAN_DATA = GAMES=$(call in_data,lichess-train.pgn.zst) MASTERS=$(call in_data,masters.pgn.zst) \
	MORE_GAMES=$(call in_data,lichess-more.jsonl.zst kaggle-games.csv.zst lichess-api.ndjson.zst rating-bands-uci.pgn.zst) \
	TEST_GAMES=$(call in_data,lichess-valid.pgn.zst) MINUTES=1000
HUMAN_FIT := --batch 48 --average 0.1 --player-games 30
SHALLOW := runs/model-human-shallow

model-human: $(TOOLS) | $(RELEASE_2) ## Make the shipped human model again (DATA=DIR)
	$(call remake,human,-shallow) $(HUMAN_DATA) START=$(RELEASE_2)/human.safetensors PASSES=3 MASTERS_LEFT_OUT=0.85 \
		FIT_OPTIONS='$(HUMAN_FIT)' $(SHALLOW)/policy.safetensors
	$(call remake,human) $(HUMAN_DATA) START=$(SHALLOW)/policy.safetensors PASSES=1 MORE_PASSES=1 MASTERS_LEFT_OUT=0.95 \
		FIT_OPTIONS='$(HUMAN_FIT) --layers 4 --learning-rate 0.0015'

model-puzzles: $(TOOLS) ## Make the shipped rater of puzzles again (DATA=DIR)
	$(call remake,puzzles) PUZZLES=$(call in_data,puzzles-train.csv.zst)

model-gpt: $(TOOLS) ## Make the shipped GPT-2 again, with PyTorch on a GPU (DATA=DIR)
	$(call remake,gpt) RECIPE=shipped TEST_GAMES=$(call in_data,lichess-valid.pgn.zst) \
		GAMES=$(call in_data,lichess-train.pgn.zst kaggle-games.csv.zst lichess-api.ndjson.zst rating-bands-uci.pgn.zst masters.pgn.zst)
