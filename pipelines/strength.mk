# Measures how well modeluci plays, in matches and on puzzles; see plypipe-engine(7).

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

$(call need_model,MODEL)
$(call optional_files,BOOK PUZZLES)

# Two measurements on a clock would take cores from each other.
.NOTPARALLEL:
.PHONY: glaurung stockfish clock puzzles ladder

all: glaurung $(if $(PUZZLES),puzzles) clock stockfish

glaurung stockfish clock: %: $(OUT)/%.txt
	@cat $<

puzzles: $(OUT)/puzzles.tsv
	@grep -P '^(by|all\tall\tsolved)\t' $<

ladder: $(OUT)/ladder.tsv
	@cat $<

ENGINE := --engine $(call quote,modeluci --model $(call quote,$(MODEL)))
OPENINGS := $(if $(BOOK),--book $(call patterns,BOOK))
MATCH := selfplay $(ENGINE) $(OPENINGS) --seed $(SEED) --resume-if-same \
	--resign-score 700 --resign-moves 3 --draw-score 10 --draw-moves 8 --draw-after 40

MATCH_glaurung := $(MATCH) --games $(MATCH_GAMES) --movetime $(MOVETIME) \
	--opponent glaurung --opponent-option Threads=1 --opponent-option OwnBook=false
MATCH_stockfish := $(MATCH) --games $(MATCH_GAMES) --movetime $(MOVETIME) \
	--opponent stockfish --opponent-option UCI_LimitStrength=true --opponent-option UCI_Elo=$(STOCKFISH_ELO)
# With no margin and no second try, every overstep and every crash shows.
MATCH_clock := $(MATCH) --games $(CLOCK_GAMES) --tc $(CLOCK) --time-margin 0 --retries 0 \
	--opponent stockfish --opponent-nodes $(CLOCK_OPPONENT_NODES)

$(OUT)/glaurung.jsonl.zst $(OUT)/stockfish.jsonl.zst $(OUT)/clock.jsonl.zst: $(OUT)/%.jsonl.zst: $(MODEL.files) $(BOOK)
	$(MATCH_$*) --jobs $(JOBS) -o $@

$(OUT)/%.txt: $(OUT)/%.jsonl.zst
	matchstats $< -o $@

# A policy plays its likeliest move, with no search. Stockfish 15.1 picks a weakened move at a depth that follows from
# its rating, so it need search no deeper.
$(OUT)/ladder-%.jsonl.zst: $(MODEL.files) $(BOOK)
	selfplay --model $(call quote,$(MODEL)) --name model --nodes 1 --option Temperature=0 $(or $(OPENINGS),--random-plies 2) \
		--seed $(SEED) --games $(LADDER_GAMES) --max-plies 300 --jobs $(JOBS) -o $@ --opponent stockfish --opponent-option UCI_Elo=$* \
		--opponent-depth $$((2 + ($* - 1410) / 82)) --resume-if-same

$(OUT)/ladder.tsv: $(LADDER:%=$(OUT)/ladder-%.jsonl.zst)
	matchstats --quiet --format tsv --player model $^ -o $@

SOLVE = movepredict --movetime $(PUZZLE_MOVETIME) --jobs $(JOBS) \
	$(or $(call patterns,PUZZLES),$(error PUZZLES is not set: add PUZZLES=FILE to the command))

$(OUT)/puzzles-model.tsv: $(MODEL.files) $(PUZZLES)
	$(SOLVE) $(ENGINE) -o $@

$(OUT)/puzzles-glaurung.tsv: $(PUZZLES)
	$(SOLVE) --engine glaurung --option Threads=1 --option OwnBook=false -o $@

$(OUT)/puzzles.tsv: $(OUT)/puzzles-model.tsv $(OUT)/puzzles-glaurung.tsv
	predstats $< --against $(word 2,$^) -o $@
