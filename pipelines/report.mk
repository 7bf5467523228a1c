# One page of plots about sets of games, and about the results that OUT holds; see plypipe-pipelines(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := report.html sets/*/* plots/*

TITLE ?= Chess games
SAMPLE ?= 25000
KNN ?= $(if $(wildcard $(OUT)/knn.safetensors $(OUT)/*/knn.safetensors),no,yes)
MAPS ?= yes
OPENINGS ?= $(wildcard /usr/share/pgn-extract/eco.pgn)

$(if $(GAMES),,$(call need_files,GAMES))
$(call optional_files,OPENINGS)
$(call need_choice,KNN,yes no)
$(call need_choice,MAPS,yes no)
$(call need_number,SAMPLE,1,999999999999)

STATS := totals,ratings,colors,gaps,speeds,lengths,first-moves,openings,endings,years,players,time-controls
TABLES := stats $(if $(filter yes,$(KNN)),knn) $(if $(filter yes,$(MAPS)),moves games)

all: $(OUT)/report.html
.SECONDARY:

# dataset FOLDER, and then the same with its name and its files.
define dataset
GAMES.$1 := $(wordlist 3,99999,$2)
$$(call need_files,GAMES.$1)
$(OUT)/sets/$1/stats.tsv $(OUT)/sets/$1/sample.jsonl.zst: $$(GAMES.$1)
$(OUT)/report.html: $(TABLES:%=$(OUT)/sets/$1/%.tsv)
SHOWN += $(foreach table,$(TABLES),'$(word 2,$2)=$(OUT)/sets/$1/$(table).tsv')
endef
$(foreach line,$(call ask,GAMES,gamereport --datasets -- $(call quote_each,$(GAMES))),\
	$(call refuse_awkward,GAMES,$(subst =, ,$(line)))$(eval $(call dataset,$(firstword $(subst =, ,$(line))),$(subst =, ,$(line)))))

$(OUT)/sets/%/stats.tsv: $(OPENINGS)
	gamestats --table $(STATS) $(if $(OPENINGS),--openings $(call patterns,OPENINGS)) $(call patterns,GAMES.$*) -o $@

# The models see a sample, so that they take the same time for any number of games.
$(OUT)/sets/%/sample.jsonl.zst:
	gamefilter --quiet --shuffle --seed 2 --limit $(SAMPLE) $(call patterns,GAMES.$*) -o $@

# A step that the games cannot feed leaves an empty file, and the page says what is lacking.
rated = --dedupe --elo 1: --split $1 $<
%/knn.tsv: %/sample.jsonl.zst
	if $(call has_games,10,$(call rated,train)) && $(call has_games,1,$(call rated,test)); then \
		gamefilter $(call rated,train) | knnfit --quiet --tune | knnpredict --model - <(gamefilter $(call rated,test)) | predstats -o $@; \
	else : $(into_target); fi

mapped = --set-up exclude --chess960 exclude --plies 2: $<
%/tokens.txt: %/sample.jsonl.zst
	gamefilter $(mapped) | pgn2tokens --quiet --notation san -o $@

# A move needs five uses to get a vector, and a hundred games hold a first move that often.
%/moves.vec: %/sample.jsonl.zst %/tokens.txt
	if $(call has_games,100,$(mapped)); then movevec --quiet --dimensions 32 --threads 1 $*/tokens.txt -o $@; else : $(into_target); fi

%/moves.tsv: %/moves.vec
	if [[ -s $< ]]; then movevec --model $< --project moves -o $@; else : $(into_target); fi

%/games.tsv: %/moves.vec %/tokens.txt
	if [[ -s $< ]]; then movevec --model $^ --project games --plies 12 -o $@; else : $(into_target); fi

# Changes when a file that may hold results does.
RESULTS_STATE := $(shell { cd $(OUT) && find . \( -path ./sets -o -path ./plots \) -prune -o \
	\( -name '*.tsv' -o -name '*.txt' \) -printf '%p %s %T@\n'; } 2> /dev/null | LC_ALL=C sort | cksum)

$(OUT)/report.html: $(call settings,report,RESULTS_STATE)
	gamereport --title $(call quote,$(TITLE)) --results $(OUT) --plots $(OUT)/plots -o $@ -- $(SHOWN)
