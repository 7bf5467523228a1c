# A short tour of the tools, on GAMES or on games that the shipped models play now; see plypipe-pipelines(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := games.jsonl.zst stockfish.jsonl.zst tokens.txt tensors.bin.zst report.html \
	$(addsuffix /*,eloguess gpt gpt/* knn review shipped-gpt value sets/* plots)

# The steps are the files in demo/. Each starts from DEMO_GAMES, and adds what it makes to RESULTS.
DEMO_GAMES := $(OUT)/games.jsonl.zst
RESULTS := $(DEMO_GAMES)
DATASETS := $(DEMO_GAMES)
STOCKFISH := $(call tool,command -v stockfish || true)

ifeq ($(GAMES),)
include $(PIPELINES)/demo/games/play.mk
$(if $(PLAYER),$(error PLAYER needs GAMES, a file of that player's games))
else
$(call need_files,GAMES)
$(DEMO_GAMES): $(GAMES)
	gamecat $(call patterns,GAMES) -o $@
endif

# briefly PIPELINE FOLDER SETTINGS: what that pipeline prints stays only if it fails, or with V=1. On a terminal its
# latest line shows the progress, which is why the steps take turns.
.NOTPARALLEL:
in_passing = while read -r line; do [[ ! -t 2 ]] || printf '\033[K  %.76s\r' "$$line" >&2; done; [[ ! -t 2 ]] || printf '\033[K' >&2
briefly = $(call pipeline,$1,$2) $3 $(if $(filter 1,$(V)),,2>&1 | tee $2/.log | { $(in_passing); } || { cat $2/.log >&2; false; })

# Model-played games have the ratings that the model was told to imitate, so guessing them would measure nothing.
DEMO_STEPS ?= $(filter-out $(if $(GAMES),$(if $(PLAYER),,review),eloguess knn),$(sort $(basename $(notdir $(wildcard $(PIPELINES)/demo/*.mk)))))
include $(DEMO_STEPS:%=$(PIPELINES)/demo/%.mk)

# The report comes last, as it shows what the steps have left in OUT.
$(OUT)/report.html: $(RESULTS) always
	+$(call briefly,report,$(OUT),GAMES='$(DATASETS)' TITLE='The plypipe demo' $(if $(GAMES),,KNN=no))

all: $(OUT)/report.html
	echo
	$(if $(GAMES),grep -P '^(rating-errors|accuracy)\t' $(OUT)/plots/index.tsv | cut -f 3-4 --output-delimiter ': ' || true; echo)
	$(if $(STOCKFISH),,echo 'There is no Stockfish, so its games were left out.')
	echo 'To try next, with $(BIN) on your PATH:'
	echo "  printf 'position startpos moves e2e4\\ngo\\n' | modeluci --model human --option UCI_Elo=1200 --option MultiPV=3"
	echo '  gamefilter --limit 1 $(DEMO_GAMES) | gamescore --annotate'
	echo '  make -f $(PIPELINES)/coach.mk GAMES=yours.pgn PLAYER=you'
	echo 'Open the report in a browser: $<'
