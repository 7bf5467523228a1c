# From games to a GPT-2, its loss curve, its move predictions and its matches; see plypipe-gpt(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := selfplay.jsonl.zst played/* games.jsonl.zst test.jsonl.zst tokens.* tokenizer.json $(if $(MODEL),,model/*) loss.* \
	predictions.tsv.zst scores.tsv matches/* matches.tsv

ifeq ($(RECIPE),shipped)
MODEL_GAMES ?= 500000
CONDITIONS ?= elo
TRAINER ?= pytorch
STEPS ?= 40000
SIZE := --layers=8 --width=256 --heads=8 --context=256 --batch=300 --learning-rate=0.003 --weight-decay=0.15
else ifneq ($(RECIPE),)
$(error RECIPE is '$(RECIPE)'; the only one is shipped)
endif

TRAINER ?= gptfit
PYTHON ?= python3
SELFPLAY_GAMES ?= 0
MODEL_GAMES ?= 0
FILTER ?=
TEST_GAMES ?=
TEST_SHARE ?= 0.02
NOTATION ?= $(if $(filter --init% --tokenizer%,$(FIT_OPTIONS)),uci,piece)
CONDITIONS ?=
MINUTES ?= 10
STEPS ?=
FIT_OPTIONS ?=
MODEL ?=
SEED ?= 1
OPPONENTS ?= random greedy stockfish-0 stockfish-2 stockfish-5 recipe $(if $(filter gpt,$(or $(MODEL.kind),gpt)),unmasked-stockfish-0 unmasked-recipe)
MATCH_GAMES ?= 100
RECIPE_GAMES ?= 10
BOOK_PLIES ?= 6

ifeq ($(SELFPLAY_GAMES),0)
$(if $(and $(MODEL),$(TEST_GAMES)),,$(call need_files,GAMES))
else
SYNTHETIC := $(OUT)/selfplay.jsonl.zst
$(call optional_files,GAMES)
endif
$(call optional_files,TEST_GAMES)
$(if $(MODEL),$(call need_model,MODEL))
$(call need_choice,TRAINER,gptfit pytorch)
KNOWN_OPPONENTS := random greedy recipe $(addprefix stockfish-,$(shell seq 0 20))
$(foreach name,$(filter-out $(KNOWN_OPPONENTS),$(OPPONENTS:unmasked-%=%)),\
	$(error OPPONENTS: '$(name)' is not random, greedy, recipe, or stockfish-0 to stockfish-20))

FOLDER := $(OUT)/model
WEIGHTS := $(if $(MODEL),$(MODEL.files),$(FOLDER)/model.safetensors)
PLAYS := --model $(if $(MODEL),$(call quote,$(MODEL)),$(FOLDER))
STANDARD_GAMES := gamefilter --set-up exclude --chess960 exclude
TRAINING := $(if $(STEPS),--steps $(STEPS),--minutes $(MINUTES)) --seed $(SEED) $(call fit_options,$(SIZE))
MATCHES := $(OPPONENTS:%=$(OUT)/matches/%.pgn)

all: $(if $(MODEL),,$(OUT)/loss.svg) $(OUT)/scores.tsv $(if $(OPPONENTS),$(OUT)/matches.tsv)

# Few random plies, as a model of move sequences has to learn each opening by heart.
$(OUT)/selfplay.jsonl.zst:
	selfplay --games $(SELFPLAY_GAMES) --random-plies 2 --multipv 4 --seed $(SEED) --resume-if-same -o $@

$(OUT)/games.jsonl.zst: $(GAMES) $(SYNTHETIC)
	$(STANDARD_GAMES) $(FILTER) $(call patterns,GAMES) $(SYNTHETIC) -o $@

TRAINED_ON := $(if $(and $(MODEL),$(TEST_GAMES)),,$(OUT)/games.jsonl.zst)
$(OUT)/test.jsonl.zst: $(TEST_GAMES) $(TRAINED_ON)
	$(if $(TEST_GAMES),$(call unseen,$(call patterns,TEST_GAMES),$(TRAINED_ON)),gamefilter --split test --test-share $(TEST_SHARE) --seed $(SEED) $<) | \
		$(STANDARD_GAMES) -o $@
	$(call has_games,1,$@) || { echo 'No game is left to test on: raise TEST_SHARE, or give other TEST_GAMES.' >&2; exit 1; }

SOURCES := $(OUT)/games.jsonl.zst $(if $(TEST_GAMES),,$(OUT)/test.jsonl.zst)
TRAINING_GAMES = gamefilter --quiet $(addprefix --not-in ,$(word 2,$(SOURCES))) $<

# Model-played games show what real ones seldom do: play to the last move, and the punishment of bad moves. Each
# player is known by the rating that it gets in the tokens, and a pairing may be listed for a second share.
PLAYER_100 = --$(or $(1:-=),engine) random
PLAYER_500 = --$1model value --$1option Hash=1 --$1depth 1 --$1multipv 8 --$1temperature 35
PLAYER_3000 = --$1model value --$1option Hash=1 --$1nodes 300
PAIRINGS := 1-3000-3000 2-3000-500 3-3000-500 4-500-500 5-3000-100 6-500-100
PLAYED := $(if $(filter-out 0,$(MODEL_GAMES)),$(PAIRINGS:%=$(OUT)/played/%.jsonl.zst))
pairing = $(word $1,$(subst -, ,$*))

$(OUT)/played/book.jsonl.zst: $(SOURCES)
	$(TRAINING_GAMES) | gamefilter --quiet --plies 20: --limit 200000 -o $@

$(PLAYED): $(OUT)/played/%.jsonl.zst: $(OUT)/played/book.jsonl.zst
	selfplay --games $$((($(MODEL_GAMES) + 5) / 6)) --seed $$(($(SEED) * 10 + $(call pairing,1))) --unpaired \
		--book $< --book-plies $$((2 * $(call pairing,1) + 1)) --random-plies 1 --max-plies 250 \
		$(call PLAYER_$(call pairing,2),) --rating $(call pairing,2) \
		$(call PLAYER_$(call pairing,3),opponent-) --opponent-rating $(call pairing,3) --resume-if-same -o $@

$(OUT)/tokens.txt.zst: $(SOURCES) $(PLAYED)
	$(TRAINING_GAMES) | pgn2tokens --notation $(NOTATION) $(CONDITIONS:%=--conditions %) - $(PLAYED) -o $@

$(OUT)/tokens.bin: $(SOURCES) $(PLAYED)
	$(TRAINING_GAMES) | pgn2tokens --notation $(NOTATION) $(CONDITIONS:%=--conditions %) - $(PLAYED) \
		--write-tokenizer $(OUT)/tokenizer.json -o /dev/null
	$(TRAINING_GAMES) | pgn2tokens $(CONDITIONS:%=--conditions %) - $(PLAYED) \
		--format u16 --tokenizer $(OUT)/tokenizer.json -o $@

ifeq ($(MODEL)$(TRAINER),gptfit)
$(WEIGHTS): $(OUT)/tokens.txt.zst | $(OUT)/test.jsonl.zst
	gptfit $(TRAINING) --resume-if-same --log $(OUT)/loss.tsv $< -o $(FOLDER)
else ifeq ($(MODEL),)
$(WEIGHTS): $(OUT)/tokens.bin | $(OUT)/test.jsonl.zst
	$(PYTHON) $(PIPELINES)/gpt_transformers.py $(TRAINING) --tokenizer $(OUT)/tokenizer.json \
		--resume-if-same --log $(OUT)/loss.tsv $< -o $(FOLDER).part
	rm -rf $(FOLDER) && mv $(FOLDER).part $(FOLDER)
endif

$(OUT)/loss.svg: $(WEIGHTS) $(PIPELINES)/loss.gnuplot
	gnuplot -c $(PIPELINES)/loss.gnuplot $(OUT)/loss.tsv $(into_target)

$(OUT)/predictions.tsv.zst: $(WEIGHTS) $(OUT)/test.jsonl.zst
	movepredict $(PLAYS) $(OUT)/test.jsonl.zst -o $@

$(OUT)/scores.tsv: $(OUT)/predictions.tsv.zst
	predstats $< -o $@

# Stockfish picks a weakened move at a depth of its level plus one, so it need search no deeper.
against_stockfish = --games $(MATCH_GAMES) --opponent stockfish --opponent-name stockfish-$1 \
	--opponent-option 'Skill Level=$1' --opponent-depth $$(($1 + 1))
against_recipe = --games $(RECIPE_GAMES) --jobs 1 --opponent stockfish --opponent-name recipe \
	--opponent-depth 18 --opponent-option Threads=2 --opponent-option MultiPV=3
against = $(if $(filter stockfish-%,$1),$(call against_stockfish,$(1:stockfish-%=%)),$(if \
	$(filter recipe,$1),$(against_recipe),--games $(MATCH_GAMES) --opponent $1))

$(OUT)/matches/%.pgn: $(WEIGHTS) $(OUT)/test.jsonl.zst
	selfplay $(PLAYS) --name gpt \
		$(if $(filter unmasked-%,$*),--option LegalMask=false --quiet) $(call against,$(*:unmasked-%=%)) \
		--book $(OUT)/test.jsonl.zst --book-plies $(BOOK_PLIES) --seed $(SEED) --to pgn --resume-if-same -o $@

$(OUT)/matches.tsv: $(MATCHES)
	matchstats --quiet --format tsv --player gpt $^ -o $@
