# Makes a policy stronger by learning from its own searches; see plypipe-reinforce(7).
#
#     make -f pipelines/reinforce.mk ROUNDS=3

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := round-*/* model.safetensors start.jsonl.zst rounds.tsv matches.tsv

MODEL ?= human
GAMES ?=
ROUNDS ?= 3
SELFPLAY_GAMES ?= 1500
NODES ?= 64
MATCH_GAMES ?= 1000
FINAL_GAMES ?= 20000
FIT_OPTIONS ?=
SEED ?= 1

$(call check_path,MODEL)
$(if $(GAMES),$(call need_files,GAMES))
NUMBERS := $(shell seq $(call quote,$(ROUNDS)) 2> /dev/null)
$(if $(NUMBERS),,$(error ROUNDS: '$(ROUNDS)' is not a number from 1))

.NOTPARALLEL:
RANDOM_PLIES := 4
PLAY := selfplay --random-plies $(RANDOM_PLIES) --max-plies 300 --option Temperature=0 --resume-if-same
RESULTS := matchstats --quiet --format tsv --player new
# Self-play and the match of each round, and the last match, all get openings of their own.
seed = --seed $$(($(SEED) * 10000 + $1))

all: $(OUT)/model.safetensors $(OUT)/rounds.tsv $(OUT)/matches.tsv
	@cat $(OUT)/rounds.tsv $(OUT)/matches.tsv

START := $(OUT)/round-0/best.safetensors
$(START): $(GAMES) $(wildcard $(MODEL)) $(call settings,start,MODEL GAMES SEED)
	@mkdir -p $(@D)
	$(if $(GAMES),policyfit --init $(MODEL) --seed $(SEED) $(call patterns,GAMES) -o $@,\
		cat $(or $(wildcard $(MODEL)),$(wildcard $(PIPELINES)/models/$(MODEL).safetensors),\
			$(error MODEL: there is no file or shipped model '$(MODEL)')) $(into_target))

# match NEW OLD GAMES SEED: the policies alone, with no search.
match = $(PLAY) --nodes 1 --games $3 $(call seed,$4) --model $1 --name new \
	--opponent-model $2 --opponent-name old --opponent-option Temperature=0 -o $@

best_before = $(OUT)/round-$(word $1,0 $(NUMBERS))/best.safetensors
.SECONDARY:
.SECONDEXPANSION:

$(OUT)/round-%/games.jsonl.zst: $$(call best_before,$$*) $(call settings,selfplay,SELFPLAY_GAMES NODES)
	@mkdir -p $(@D)
	$(PLAY) --model $< --option Search=true --nodes $(NODES) --games $(SELFPLAY_GAMES) \
		$(call seed,2 * $*) -o $@

# A model plays at the rating of the games that it last learned from. More passes than one overfit them.
$(OUT)/round-%/new.safetensors: $$(call best_before,$$*) $(OUT)/round-%/games.jsonl.zst $(call settings,fit,FIT_OPTIONS)
	gamecat --set white_elo=2800 --set black_elo=2800 --drop date $(word 2,$^) | \
		policyfit --init $< --from-ply $$(($(RANDOM_PLIES) + 1)) --seed $(SEED) $(call unless_given,--epochs,1) \
		$(FIT_OPTIONS) --resume-if-same --log $(@D)/loss.tsv -o $@

$(OUT)/round-%/match.jsonl.zst: $(OUT)/round-%/new.safetensors $(call settings,match,MATCH_GAMES)
	$(call match,$<,$(call best_before,$*),$(MATCH_GAMES),2 * $* + 1)

$(OUT)/round-%/best.safetensors: $(OUT)/round-%/match.jsonl.zst
	read -r _ _ wins _ losses _ < <($(RESULTS) $< | tail -n 1); \
		if ((wins > losses)); then cat $(@D)/new.safetensors; else cat $(call best_before,$*); fi $(into_target)

$(OUT)/model.safetensors: $(OUT)/round-$(ROUNDS)/best.safetensors $(call settings,rounds,ROUNDS)
	cat $< $(into_target)

$(OUT)/rounds.tsv: $(NUMBERS:%=$(OUT)/round-%/match.jsonl.zst) $(call settings,rounds,ROUNDS)
	$(RESULTS) $(filter %.zst,$^) | \
		awk -v OFS='\t' 'NR == 1 { $$1 = "round"; NF = 9; print $$0, "promoted"; next } \
			{ $$1 = NR - 1; NF = 9; print $$0, ($$3 > $$5 ? "yes" : "no") }' FS='\t' $(into_target)

# The rounds' matches chose the model, so its gain is measured in one that chose nothing.
$(OUT)/start.jsonl.zst: $(OUT)/model.safetensors $(call settings,final,FINAL_GAMES)
	$(call match,$<,$(START),$(FINAL_GAMES),0)

$(OUT)/matches.tsv: $(OUT)/start.jsonl.zst
	$(RESULTS) $< -o $@
