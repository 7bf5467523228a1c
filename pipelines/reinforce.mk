# Makes a policy or a GPT-2 stronger by learning what a search thinks of its own games; see plypipe-training(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := round-*/* round-*/*/* endings/* model/* model.safetensors *.jsonl.zst rounds.* matches.tsv endings.tsv

MODEL ?= human
GAMES ?=
PEOPLE ?=
ROUNDS ?= 1
SELFPLAY_GAMES ?= $(if $(filter gpt,$(MODEL.kind)),4000,32000)
# A policy learns more from games without noise.
NOISE ?= $(if $(filter gpt,$(MODEL.kind)),--opponent-option Temperature=1)
VALUE ?= value
NODES ?=
TEACHER ?= $(if $(NODES),--model BEST --option Search=true --nodes $(NODES),--model $(VALUE) --option Hash=1 --depth 5)
SHARES ?= $(if $(filter BEST,$(TEACHER)),--shares 4,--shares 6 --reweigh --by-chances --temperature 35)
MATCH_GAMES ?= 6000
FINAL_GAMES ?= 4000
TRAINER ?= $(MODEL.kind)fit
PYTHON ?= python3
CONDITIONS ?= elo
FIT_OPTIONS ?=
SEED ?= 1

$(call need_model,MODEL,policy gpt)
$(call need_model,VALUE,value)
$(call optional_files,GAMES PEOPLE)
$(call need_number,ROUNDS,1,1000)
$(call need_choice,TRAINER,$(MODEL.kind)fit $(if $(filter gpt,$(MODEL.kind)),pytorch))
NUMBERS := $(shell seq $(ROUNDS))

# All that differs between the kinds. A model plays at the rating that most of its latest games had.
ifeq ($(MODEL.kind),gpt)
STORED := /model.safetensors
RATING := 3000
FIT := gptfit --games
RATES := --batch=48 --learning-rate=0.00012
ALONE := Fallback=false
else
RATING := 2800
FIT := policyfit $(call unless_given,--value,$(VALUE))
RATES := --batch=48 --learning-rate=0.0009 --optimiser=muon --approved=0.3
ALONE := Resign=false
endif

.NOTPARALLEL:
include $(PIPELINES)/rounds/promotion.mk

START := $(OUT)/round-0/best$(STORED)
RESULT := $(OUT)/model$(STORED)
BOOK := $(if $(PEOPLE),$(OUT)/book.jsonl.zst)

# Self-play and the match of each round, and the last matches, all get openings of their own.
play = selfplay $(if $(BOOK),--book $(BOOK) --book-plies 6 --random-plies 1,--random-plies 4) --max-plies 250 --nodes 1 \
	--option Temperature=0 --seed $$(($(SEED) * 10000 + $1)) --resume-if-same -o $@
side = --$1model $(call model_in,$2) $(addprefix --$1option ,UCI_Elo=$(RATING) $(ALONE))
match = $(call play,$4) --games $3 $(call side,,$1) --name new \
	$(call side,opponent-,$2) --opponent-option Temperature=0 --opponent-name old

all: $(RESULT) $(OUT)/rounds.tsv $(OUT)/matches.tsv $(OUT)/endings.tsv
	@cat $(filter %.tsv,$^)

$(START): $(GAMES) $(MODEL.files)
	$(if $(GAMES),$(FIT) --init $(MODEL) --seed $(SEED) --resume-if-same $(call patterns,GAMES) -o $(call model_in,$@),\
		$(call copy_model,$<))

$(OUT)/book.jsonl.zst: $(PEOPLE)
	gamefilter --quiet --plies 20: --set-up exclude --chess960 exclude --limit 100000 $(call patterns,PEOPLE) | \
		gamecat --drop evals,clocks,tags -o $@

$(OUT)/round-%/played.jsonl.zst: $$(call best_before,$$*) $(BOOK)
	$(call play,2 * $*) --games $(SELFPLAY_GAMES) $(call side,,$<) $(NOISE) --unpaired

# A model judges quiet moves better than a short search, so the search only corrects the model's own shares.
$(OUT)/round-%/games.jsonl.zst: $(OUT)/round-%/played.jsonl.zst $(VALUE.files) $(call files_in,TEACHER)
	gamecat --drop evals,tags --set white_elo=$(RATING) --set black_elo=$(RATING) $< | \
		$(if $(filter --reweigh,$(SHARES)),gamescore $(call side,,$(call best_before,$*)) --shares 6 |) \
		gamescore $(TEACHER:BEST=$(call model_in,$(call best_before,$*))) $(SHARES) -o $@

LESSONS = $(OUT)/round-$*/games.jsonl.zst $(call patterns,PEOPLE)
TRAINING = --init $(call model_in,$<) --seed $(SEED) $(call fit_options,--epochs=1 $(RATES)) \
	--resume-if-same --log $(OUT)/round-$*/loss.tsv
$(OUT)/round-%/new$(STORED): $$(call best_before,$$*) $(OUT)/round-%/games.jsonl.zst $(PEOPLE) $(VALUE.files)
ifeq ($(TRAINER),pytorch)
	pgn2tokens --quiet --format shares --tokenizer $(<D)/tokenizer.json $(CONDITIONS:%=--conditions %) $(LESSONS) -o $(@D).ids
	$(PYTHON) $(PIPELINES)/gpt_transformers.py $(TRAINING) --format shares --tokenizer $(<D)/tokenizer.json $(@D).ids -o $(@D).part
	rm -rf $(@D) $(@D).ids && mv $(@D).part $(@D)
else
	$(FIT) $(call unless_given,--test-share,0.005) $(TRAINING) $(LESSONS) -o $(call model_in,$@)
endif

$(OUT)/round-%/match.jsonl.zst: $(OUT)/round-%/new$(STORED)
	$(call match,$<,$(call best_before,$*),$(MATCH_GAMES),2 * $* + 1)

$(RESULT): $(OUT)/round-$(ROUNDS)/best$(STORED)
	$(call copy_model,$<)

# The rounds' matches chose the model, so its gain is measured in one that chose nothing.
$(OUT)/start.jsonl.zst: $(RESULT)
	$(call match,$<,$(START),$(FINAL_GAMES),0)

$(OUT)/matches.tsv: $(OUT)/start.jsonl.zst
	$(RESULTS) --format tsv $< -o $@

# How each model's games against itself end, which shows whether it finishes won ones.
$(OUT)/endings/before.pgn: $(START) $(BOOK)
$(OUT)/endings/after.pgn: $(RESULT)
$(OUT)/endings/before.pgn $(OUT)/endings/after.pgn:
	$(call play,1) --games $$((($(FINAL_GAMES) + 3) / 4)) $(call side,,$<)

$(OUT)/endings.tsv: $(OUT)/endings/before.pgn $(OUT)/endings/after.pgn
	awk -F '"' -v OFS='\t' 'FNR == 1 { ++model } /^\[Ending / { ++games[$$2, model]; seen[$$2] } \
		END { print "ending", "before", "after"; for (e in seen) print e, games[e, 1] + 0, games[e, 2] + 0 }' $^ $(into_target)
