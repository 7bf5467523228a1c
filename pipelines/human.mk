# From games to a model that plays like people and guesses their ratings; see plypipe-human(7).
#
#     make -f pipelines/human.mk GAMES=online.pgn MASTERS=masters.pgn

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := $(addsuffix .jsonl.zst,games train held-out more-games more more-held-out masters early-masters) \
	policy.safetensors human.safetensors loss.* predictions.tsv.zst scores.tsv ratings.tsv rating-errors.tsv \
	times.tsv likeness.tsv likeness/*

MORE_GAMES ?=
MASTERS ?=
TEST_GAMES ?=
START ?=
PER_PLAYER ?= 300
PASSES ?= 4
MORE_PASSES ?= 2
MASTERS_LEFT_OUT ?= 0.8
HELD_OUT_PLAYERS ?= 0.025
MINUTES ?= 58
FIT_OPTIONS ?=
SEED ?= 1

$(call need_files,GAMES)
$(call check_path,START)
$(foreach name,MORE_GAMES MASTERS TEST_GAMES,$(if $($(name)),$(call need_files,$(name))))

times = $(foreach pass,$(shell seq $1),$2)
LESSONS := $(call times,$(PASSES),$(OUT)/train.jsonl.zst) \
	$(if $(MORE_GAMES),$(call times,$(MORE_PASSES),$(OUT)/more.jsonl.zst)) \
	$(if $(MASTERS),$(OUT)/masters.jsonl.zst $(call times,2,$(OUT)/early-masters.jsonl.zst))
TRAINING := $(call unless_given,--epochs,1) $(call unless_given,--minutes,$(MINUTES)) \
	$(call unless_given,--test-share,0.005) $(call unless_given,--player-games,60) $(call unless_given,--architecture,2) \
	$(if $(START),--warm-start $(START) $(call unless_given,--learning-rate,0.002)) --seed $(SEED) $(FIT_OPTIONS)
SPLIT := --split train --split-by player --test-share $(HELD_OUT_PLAYERS) --seed $(SEED)
# The model is to know masters by name, but no online account.
ANONYMOUS := gamecat --drop white,black,evals,tags
TESTED := $(or $(TEST_GAMES),$(OUT)/held-out.jsonl.zst)
TESTED.patterns := $(TEST_GAMES.patterns)

all: $(OUT)/human.safetensors $(OUT)/loss.svg $(OUT)/scores.tsv $(OUT)/rating-errors.tsv $(OUT)/times.tsv \
		$(OUT)/likeness.tsv
	@cat $(OUT)/likeness.tsv

$(OUT)/games.jsonl.zst: $(GAMES) $(call settings,games,GAMES)
	gamecat $(call patterns,GAMES) -o $@

$(OUT)/train.jsonl.zst: $(OUT)/games.jsonl.zst $(call settings,split,SPLIT)
	gamefilter $(SPLIT) $< | $(ANONYMOUS) -o $@

# Every game with a held-out player on either side: those that the split passes over.
$(OUT)/held-out.jsonl.zst: $(OUT)/games.jsonl.zst $(call settings,split,SPLIT)
	gamefilter --invert $(SPLIT) $< -o $@

# A few very active accounts would otherwise be half of what the model knows of people.
$(OUT)/more-games.jsonl.zst: $(MORE_GAMES) $(call settings,more,MORE_GAMES PER_PLAYER SEED)
	gamefilter --dedupe --shuffle --seed $(SEED) --per-player $(PER_PLAYER) $(call patterns,MORE_GAMES) -o $@

$(OUT)/more.jsonl.zst: $(OUT)/more-games.jsonl.zst $(call settings,split,SPLIT)
	gamefilter $(SPLIT) $< | $(ANONYMOUS) -o $@

$(OUT)/more-held-out.jsonl.zst: $(OUT)/more-games.jsonl.zst $(call settings,split,SPLIT)
	gamefilter --invert $(SPLIT) $< -o $@

$(OUT)/masters.jsonl.zst: $(MASTERS) $(call settings,masters,MASTERS MASTERS_LEFT_OUT SEED)
	gamefilter --date 1900: --split train --test-share $(MASTERS_LEFT_OUT) --seed $(SEED) --dedupe-moves \
		$(call patterns,MASTERS) -o $@

# So few survive that all are needed.
$(OUT)/early-masters.jsonl.zst: $(MASTERS) $(call settings,early,MASTERS)
	gamefilter --quiet --date :1899 --dedupe-moves $(call patterns,MASTERS) -o $@

$(OUT)/policy.safetensors: $(LESSONS) $(wildcard $(START)) $(call settings,fit,TRAINING LESSONS)
	policyfit $(TRAINING) --resume-if-same --log $(OUT)/loss.tsv $(LESSONS) -o $@

$(OUT)/human.safetensors: $(OUT)/policy.safetensors $(OUT)/held-out.jsonl.zst
	games=$(word 2,$^); \
	if (($$(gamefilter --quiet --elo 1: --limit 50 $$games | wc -l) < 50)); then \
		echo 'Too few rated games are held out, so eloguess learns from training games, and will be too sure.' >&2; \
		games=$(OUT)/games.jsonl.zst; \
	fi; \
	gamefilter --elo 1: --limit 20000 $$games | elofit --model $< -o $@

$(OUT)/loss.svg: $(OUT)/policy.safetensors $(PIPELINES)/loss.gnuplot
	gnuplot -c $(PIPELINES)/loss.gnuplot $(OUT)/loss.tsv $(into_target)

# The protocol of the Maia papers: from ply 11, and the model is told only the mover's rating.
$(OUT)/predictions.tsv.zst: $(OUT)/policy.safetensors $(TESTED) $(call settings,tested,TESTED)
	@[[ $$(gamefilter --quiet --limit 1 $(call patterns,TESTED)) ]] || { echo 'No game is left to test on: raise HELD_OUT_PLAYERS.' >&2; exit 1; }
	gamecat --drop white,black,date,time_control $(call patterns,TESTED) | movepredict --model $< --from-ply 11 -o $@

$(OUT)/scores.tsv: $(OUT)/predictions.tsv.zst
	predstats $< -o $@

$(OUT)/ratings.tsv: $(OUT)/human.safetensors $(TESTED) $(call settings,tested,TESTED)
	eloguess --model $< $(call patterns,TESTED) -o $@

$(OUT)/rating-errors.tsv: $(OUT)/ratings.tsv
	predstats $< -o $@

$(OUT)/times.tsv: $(OUT)/policy.safetensors $(TESTED) $(if $(MORE_GAMES),$(OUT)/more-held-out.jsonl.zst)
	gamefilter --quiet --clocks only --limit 3000 $(call patterns,TESTED) $(filter %/more-held-out.jsonl.zst,$^) | \
		movepredict --model $< --send-clocks --from-ply 11 | awk -f $(PIPELINES)/human/times.awk $(into_target)

include $(PIPELINES)/human/likeness.mk
