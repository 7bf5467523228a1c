# Makes a policy stronger by learning what a search thinks of its own games; see plypipe-human(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := round-*/* model.safetensors start.jsonl.zst rounds.* matches.tsv

MODEL ?= human
GAMES ?=
ROUNDS ?= 3
SELFPLAY_GAMES ?= 8000
VALUE ?= value
NODES ?=
TEACHER ?= $(if $(NODES),--model BEST --option Search=true --nodes $(NODES),--model $(VALUE) --option Hash=1 --nodes 2000)
SHARES ?= $(if $(filter BEST,$(TEACHER)),--shares 4,--shares 1 --temperature 30 --favour-played 45)
MATCH_GAMES ?= 2000
FINAL_GAMES ?= 4000
FIT_OPTIONS ?=
SEED ?= 1

$(call need_model,MODEL,policy)
$(call need_model,VALUE,value)
$(call optional_files,GAMES)
$(call need_number,ROUNDS,1,1000)
NUMBERS := $(shell seq $(ROUNDS))

.NOTPARALLEL:
RANDOM_PLIES := 4
PLAY := selfplay --random-plies $(RANDOM_PLIES) --max-plies 300 --option Temperature=0 --resume-if-same

# Self-play and the match of each round, and the last match, all get openings of their own.
seed = --seed $$(($(SEED) * 10000 + $1))

all: $(OUT)/model.safetensors $(OUT)/rounds.tsv $(OUT)/matches.tsv
	@cat $(OUT)/rounds.tsv $(OUT)/matches.tsv

START := $(OUT)/round-0/best.safetensors
$(START): $(GAMES) $(MODEL.files)
	$(if $(GAMES),policyfit --init $(MODEL) --seed $(SEED) --resume-if-same $(call patterns,GAMES) -o $@,cat $< $(into_target))

# match NEW OLD GAMES SEED: the policies alone, with no search.
match = $(PLAY) --nodes 1 --games $3 $(call seed,$4) --model $1 --name new \
	--opponent-model $2 --opponent-name old --opponent-option Temperature=0 -o $@

include $(PIPELINES)/rounds/promotion.mk

$(OUT)/round-%/played.jsonl.zst: $$(call best_before,$$*)
	$(PLAY) --model $< --nodes 1 --games $(SELFPLAY_GAMES) $(call seed,2 * $*) -o $@

# A model plays at the rating of the games that it last learned from.
$(OUT)/round-%/games.jsonl.zst: $(OUT)/round-%/played.jsonl.zst $(VALUE.files) $(call files_in,TEACHER)
	gamecat --set white_elo=2800 --set black_elo=2800 $< | \
		gamescore $(TEACHER:BEST=$(call best_before,$*)) $(SHARES) -o $@

$(OUT)/round-%/new.safetensors: $$(call best_before,$$*) $(OUT)/round-%/games.jsonl.zst $(VALUE.files)
	policyfit --init $< $(call unless_given,--value,$(VALUE)) --from-ply $$(($(RANDOM_PLIES) + 1)) --seed $(SEED) \
		$(call unless_given,--epochs,2) $(call unless_given,--approved,0.3) $(call unless_given,--test-share,0.01) \
		$(FIT_OPTIONS) --resume-if-same --log $(@D)/loss.tsv -o $@ $(word 2,$^)

$(OUT)/round-%/match.jsonl.zst: $(OUT)/round-%/new.safetensors
	$(call match,$<,$(call best_before,$*),$(MATCH_GAMES),2 * $* + 1)

$(OUT)/model.safetensors: $(OUT)/round-$(ROUNDS)/best.safetensors
	cat $< $(into_target)

# The rounds' matches chose the model, so its gain is measured in one that chose nothing.
$(OUT)/start.jsonl.zst: $(OUT)/model.safetensors
	$(call match,$<,$(START),$(FINAL_GAMES),0)

$(OUT)/matches.tsv: $(OUT)/start.jsonl.zst
	$(RESULTS) --format tsv $< -o $@
