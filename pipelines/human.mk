# From games to a model that plays like people and guesses their ratings; see plypipe-human(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := $(addsuffix .jsonl.zst,games train held-out more-games more more-held-out masters early-masters rater test) \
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
LIKENESS_RATINGS ?= 1200 1500 2000
LIKENESS_CLOCKS ?= 60+0 600+0
LIKENESS_GAMES ?= 300
JUDGE ?= --model value --option Hash=1 --nodes 1000

$(call need_files,GAMES)
$(call optional_files,MORE_GAMES MASTERS TEST_GAMES)
$(if $(START),$(call need_model,START,policy))
$(foreach name,PASSES MORE_PASSES,$(call need_number,$(name),0,1000))

times = $(foreach pass,$(shell seq $1),$2)
LESSONS := $(call times,$(PASSES),$(OUT)/train.jsonl.zst) \
	$(if $(MORE_GAMES),$(call times,$(MORE_PASSES),$(OUT)/more.jsonl.zst)) \
	$(if $(MASTERS),$(OUT)/masters.jsonl.zst $(call times,2,$(OUT)/early-masters.jsonl.zst))
TRAINING := $(if $(START),--warm-start $(START)) --seed $(SEED) \
	$(call fit_options,--epochs=1 --minutes=$(MINUTES) --test-share=0.005 --player-games=60 $(if $(START),--learning-rate=0.002))
SPLIT := --split train --split-by player --test-share $(HELD_OUT_PLAYERS) --seed $(SEED)
# The model is to know masters by name, but no online account.
ANONYMOUS := gamecat --drop id,white,black,evals,tags,keys,comments,variations
TESTED := $(OUT)/test.jsonl.zst

all: $(OUT)/human.safetensors $(OUT)/loss.svg $(OUT)/scores.tsv $(OUT)/rating-errors.tsv $(OUT)/times.tsv \
		$(OUT)/likeness.tsv
	@cat $(OUT)/likeness.tsv

$(OUT)/games.jsonl.zst: $(GAMES)
	gamecat $(call patterns,GAMES) -o $@

# A few very active accounts would otherwise be half of what the model knows of people.
$(OUT)/more-games.jsonl.zst: $(MORE_GAMES)
	gamefilter --dedupe --shuffle --seed $(SEED) --per-player $(PER_PLAYER) $(call patterns,MORE_GAMES) -o $@

$(OUT)/train.jsonl.zst $(OUT)/held-out.jsonl.zst: $(OUT)/games.jsonl.zst
$(OUT)/more.jsonl.zst $(OUT)/more-held-out.jsonl.zst: $(OUT)/more-games.jsonl.zst
$(OUT)/train.jsonl.zst $(OUT)/more.jsonl.zst:
	gamefilter $(SPLIT) $^ | $(ANONYMOUS) -o $@

# Every game with a held-out player on either side: those that the split passes over.
$(OUT)/held-out.jsonl.zst $(OUT)/more-held-out.jsonl.zst:
	gamefilter --invert $(SPLIT) $^ -o $@

$(OUT)/masters.jsonl.zst: $(MASTERS)
	gamefilter --date 1900: --split train --test-share $(MASTERS_LEFT_OUT) --seed $(SEED) --dedupe-moves \
		$(call patterns,MASTERS) -o $@

# So few survive that all are needed.
$(OUT)/early-masters.jsonl.zst: $(MASTERS)
	gamefilter --quiet --date :1899 --dedupe-moves $(call patterns,MASTERS) -o $@

$(TESTED): $(or $(TEST_GAMES),$(OUT)/held-out.jsonl.zst) $(LESSONS)
	$(call unseen,$(or $(call patterns,TEST_GAMES),$<),$(sort $(LESSONS))) -o $@
	$(call has_games,1,$@) || { echo 'No game is left to test on: raise HELD_OUT_PLAYERS, or give other TEST_GAMES.' >&2; exit 1; }

$(OUT)/policy.safetensors: $(LESSONS) $(START.files) | $(TESTED)
	policyfit $(TRAINING) --resume-if-same --log $(OUT)/loss.tsv $(LESSONS) -o $@

# The guesser of ratings learns from held-out games. Without TEST_GAMES, it leaves those of some players to be tested on.
RATER_GAMES = --elo 1: $(if $(TEST_GAMES),,--split train --split-by player --test-share 0.3 --seed $$(($(SEED) + 1))) $<
$(OUT)/rater.jsonl.zst: $(OUT)/held-out.jsonl.zst $(OUT)/train.jsonl.zst
	if $(call has_games,50,$(RATER_GAMES)); then gamefilter --limit 20000 $(RATER_GAMES) -o $@; else \
		echo 'Too few rated games are held out, so eloguess learns from training games, and will be too sure.' >&2; \
		gamefilter --limit 20000 --elo 1: $(word 2,$^) -o $@; fi

$(OUT)/human.safetensors: $(OUT)/policy.safetensors $(OUT)/rater.jsonl.zst
	elofit --model $^ -o $@

$(OUT)/loss.svg: $(OUT)/policy.safetensors $(PIPELINES)/loss.gnuplot
	gnuplot -c $(PIPELINES)/loss.gnuplot $(OUT)/loss.tsv $(into_target)

# The protocol of the Maia papers: from ply 11, and the model is told only the mover's rating.
$(OUT)/predictions.tsv.zst: $(OUT)/policy.safetensors $(TESTED)
	gamecat --drop white,black,date,time_control $(TESTED) | movepredict --model $< --from-ply 11 -o $@

$(OUT)/scores.tsv: $(OUT)/predictions.tsv.zst
	predstats $< -o $@

$(OUT)/ratings.tsv: $(OUT)/human.safetensors $(TESTED) $(OUT)/rater.jsonl.zst
	$(call unseen,$(TESTED),$(word 3,$^)) | eloguess --model $< -o $@

$(OUT)/rating-errors.tsv: $(OUT)/ratings.tsv
	predstats $< -o $@

UNSEEN := $(TESTED) $(if $(MORE_GAMES),$(OUT)/more-held-out.jsonl.zst)
$(OUT)/times.tsv: $(OUT)/policy.safetensors $(UNSEEN)
	gamefilter --quiet --clocks only --limit 3000 $(filter %.zst,$^) | \
		movepredict --model $< --send-clocks --from-ply 11 | predstats --times -o $@

# Whole games of the model beside those of people of the same rating, where there are any. One judge scores both.
JUDGED = gamecat --drop evals,id | gamescore --quiet $(JUDGE) -o $@
$(OUT)/likeness/people-%.jsonl.zst: $(TESTED) $(call files_in,JUDGE)
	gamefilter --quiet --elo $$(($* - 100)):$$(($* + 100)) --set-up exclude --plies 4: --shuffle --limit $(LIKENESS_GAMES) $< | $(JUDGED)

$(OUT)/likeness/model-%.jsonl.zst: $(OUT)/policy.safetensors $(OUT)/likeness/people-%.jsonl.zst
	if $(call has_games,1,$(word 2,$^)); then \
		selfplay --quiet --model $< --option UCI_Elo=$* --random-plies 0 --games $(LIKENESS_GAMES) --seed $(SEED); \
	fi | $(JUDGED)

# The same on a clock, where the model plays at the middle half of the people's ratings.
$(LIKENESS_CLOCKS:%=$(OUT)/likeness/people-%.jsonl.zst): $(OUT)/likeness/people-%.jsonl.zst: $(UNSEEN) $(call files_in,JUDGE)
	gamefilter --quiet --tag TimeControl=$* --clocks only --elo 600:2800 --set-up exclude --plies 4: --shuffle \
		--limit $(LIKENESS_GAMES) $(UNSEEN) | $(JUDGED)

$(LIKENESS_CLOCKS:%=$(OUT)/likeness/model-%.jsonl.zst): $(OUT)/likeness/model-%.jsonl.zst: $(OUT)/policy.safetensors $(OUT)/likeness/people-%.jsonl.zst
	ratings=$$(gamemoves --columns elo $(word 2,$^) | tail -n +2 | sort -n | \
		awk '{ elo[NR] = $$1 } END { if (NR) print elo[int(NR / 4) + 1] ":" elo[int(3 * NR / 4)] }'); \
	if [[ $$ratings ]]; then \
		selfplay --quiet --model $< --elo-range $$ratings --tc $* --random-plies 0 --games $(LIKENESS_GAMES) --seed $(SEED); \
	fi | $(JUDGED)

COMPARED := $(LIKENESS_RATINGS) $(LIKENESS_CLOCKS)
$(OUT)/likeness.tsv: $(foreach row,$(COMPARED),$(OUT)/likeness/people-$(row).jsonl.zst $(OUT)/likeness/model-$(row).jsonl.zst)
	gamestats $(COMPARED:%=--likeness %) $^ -o $@
