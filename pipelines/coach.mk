# From one player's latest games to a page, annotated games and puzzles; see plypipe-coach(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := career.tsv games.jsonl.zst review.tsv annotated.pgn puzzles.csv puzzles.pgn report.html *.cache

PLAYER ?=
LAST ?= 300
FILTER ?=
ENGINE ?=
ELO ?=

$(call need_files,GAMES)
$(if $(PLAYER),,$(error PLAYER is not set: add PLAYER=NAME to the command))
$(call need_number,LAST,1,100000)

WHO := --player $(call quote,$(PLAYER))
SEARCH := $(WHO) $(if $(ENGINE),--engine $(call quote,$(ENGINE)))
NAME_OPENINGS := $(if $(wildcard /usr/share/pgn-extract/eco.pgn),--name-openings)

all: $(OUT)/report.html $(OUT)/puzzles.pgn
	echo 'Open $< in a browser. Beside it are annotated.pgn and puzzles.pgn, to import.'

# This comes first, as it suggests a name if no game has the one given.
$(OUT)/career.tsv: $(GAMES)
	gamestats --quiet $(WHO) $(call patterns,GAMES) -o $@

$(OUT)/games.jsonl.zst: $(GAMES) | $(OUT)/career.tsv
	gamefilter $(WHO) --plies 2: $(call patterns,GAMES) | gamefilter --dedupe $(FILTER) | \
		gamesort --quiet --by date --last $(LAST) -o $@

$(OUT)/review.tsv $(OUT)/annotated.pgn &: $(OUT)/games.jsonl.zst
	gamereview $(SEARCH) $(if $(ELO),--elo $(call quote,$(ELO))) $(NAME_OPENINGS) --cache $(OUT)/review.cache $< \
		--annotated $(OUT)/annotated.pgn -o $(OUT)/review.tsv

$(OUT)/puzzles.pgn: $(OUT)/annotated.pgn
	gamepuzzles $(SEARCH) --cache $(OUT)/puzzles.cache $< -o $@

$(OUT)/puzzles.csv: $(OUT)/puzzles.pgn
	gamepuzzles --rate $< -o $@

$(OUT)/report.html: $(OUT)/review.tsv $(OUT)/puzzles.csv
	gamereport --title $(call quote,The games of $(PLAYER)) $^ -o $@
