# Measures how well modeluci plays, in matches and on puzzles; see plypipe-engine(7).
#
#     make -f pipelines/strength.mk BOOK=openings.epd PUZZLES=puzzles.csv

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := $(foreach match,glaurung stockfish clock,$(match).jsonl.zst $(match).txt) puzzles*.tsv ladder*

MODEL ?= value
BOOK ?=
PUZZLES ?=
SEED ?= 1
JOBS ?= 2
MATCH_GAMES ?= 200
MOVETIME ?= 100
STOCKFISH_ELO ?= 2500
CLOCK_GAMES ?= 1000
CLOCK ?= 1+0.01
CLOCK_OPPONENT_NODES ?= 2000
PUZZLE_MOVETIME ?= 50
LADDER ?= 1500 1900 2300
LADDER_GAMES ?= 100

$(call check_path,MODEL)
$(if $(BOOK),$(call check_path,BOOK)$(call need_files,BOOK))
$(if $(PUZZLES),$(call check_path,PUZZLES)$(call need_files,PUZZLES))

# Two measurements on a clock would take cores from each other.
.NOTPARALLEL:
.PHONY: glaurung stockfish clock puzzles ladder

all: glaurung $(if $(PUZZLES),puzzles) clock stockfish

glaurung stockfish clock: %: $(OUT)/%.txt
	@cat $<

puzzles: $(OUT)/puzzles.tsv
	@awk 'NR == 1 || /^all\tall\tsolved/' $<

ladder: $(OUT)/ladder.tsv
	@cat $<

PLAYER := $(wildcard $(call model_path,$(MODEL)))
MATCH := selfplay --engine 'modeluci --model $(MODEL)' $(BOOK:%=--book %) --seed $(SEED) \
	--resign-score 700 --resign-moves 3 --draw-score 10 --draw-moves 8 --draw-after 40

MATCH_glaurung := $(MATCH) --games $(MATCH_GAMES) --movetime $(MOVETIME) \
	--opponent glaurung --opponent-option Threads=1 --opponent-option OwnBook=false
MATCH_stockfish := $(MATCH) --games $(MATCH_GAMES) --movetime $(MOVETIME) \
	--opponent stockfish --opponent-option UCI_LimitStrength=true --opponent-option UCI_Elo=$(STOCKFISH_ELO)
# With no margin and no second try, every overstep and every crash shows.
MATCH_clock := $(MATCH) --games $(CLOCK_GAMES) --tc $(CLOCK) --time-margin 0 --retries 0 \
	--opponent stockfish --opponent-nodes $(CLOCK_OPPONENT_NODES)

$(OUT)/glaurung.jsonl.zst: $(call settings,glaurung,MATCH_glaurung)
$(OUT)/stockfish.jsonl.zst: $(call settings,stockfish,MATCH_stockfish)
$(OUT)/clock.jsonl.zst: $(call settings,clock,MATCH_clock)

$(OUT)/%.jsonl.zst: $(PLAYER) $(BOOK)
	$(MATCH_$*) --jobs $(JOBS) -o $@

$(OUT)/%.txt: $(OUT)/%.jsonl.zst
	matchstats $< -o $@

# A policy plays its likeliest move, with no search. Stockfish 15.1 picks a weakened move at a depth that follows from
# its rating, so it need search no deeper.
$(OUT)/ladder-%.jsonl.zst: $(PLAYER) $(BOOK) $(call settings,ladder,MODEL BOOK SEED LADDER_GAMES)
	selfplay --model $(MODEL) --name model --nodes 1 --option Temperature=0 $(if $(BOOK),--book $(BOOK),--random-plies 2) \
		--seed $(SEED) --games $(LADDER_GAMES) --max-plies 300 --jobs $(JOBS) -o $@ --opponent stockfish --opponent-option UCI_Elo=$* \
		--opponent-depth $$(awk 'BEGIN { print 2 + int((($* - 1346.6) / 143.4) ^ (1 / 0.806)) }')

$(OUT)/ladder.tsv: $(LADDER:%=$(OUT)/ladder-%.jsonl.zst) $(call settings,rungs,LADDER)
	matchstats --quiet --format tsv --player model $(filter %.zst,$^) -o $@

SOLVE = movepredict --movetime $(PUZZLE_MOVETIME) --jobs $(JOBS) \
	$(or $(PUZZLES),$(error PUZZLES is not set: add PUZZLES=FILE to the command))

$(OUT)/puzzles-model.tsv: $(PLAYER) $(PUZZLES) $(call settings,puzzles-model,MODEL PUZZLES PUZZLE_MOVETIME)
	$(SOLVE) --engine 'modeluci --model $(MODEL)' -o $@

$(OUT)/puzzles-glaurung.tsv: $(PUZZLES) $(call settings,puzzles-glaurung,PUZZLES PUZZLE_MOVETIME)
	$(SOLVE) --engine glaurung --option Threads=1 --option OwnBook=false -o $@

$(OUT)/puzzles.tsv: $(OUT)/puzzles-model.tsv $(OUT)/puzzles-glaurung.tsv
	predstats $< --against $(word 2,$^) -o $@
