# A short tour of the tools, on GAMES or on games that the shipped models play now; see plypipe-pipelines(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := games.jsonl.zst stockfish.jsonl.zst tokens.txt tensors.bin.zst report.html \
	$(addsuffix /*,eloguess gpt gpt/* knn shipped-gpt value sets/* plots)

# The steps are the files in demo/. Each starts from DEMO_GAMES, and adds what it makes to RESULTS.
DEMO_GAMES := $(OUT)/games.jsonl.zst
RESULTS := $(DEMO_GAMES)
DATASETS := $(DEMO_GAMES)

ifeq ($(GAMES),)
include $(PIPELINES)/demo/games/play.mk
else
$(call need_files,GAMES)
$(DEMO_GAMES): $(GAMES) $(call settings,games,GAMES)
	gamecat $(call patterns,GAMES) -o $@
endif

DEMO_STEPS ?= $(sort $(basename $(notdir $(wildcard $(PIPELINES)/demo/*.mk))))
include $(DEMO_STEPS:%=$(PIPELINES)/demo/%.mk)

# The report comes last, as it shows what the steps have left in OUT.
$(OUT)/report.html: $(RESULTS) always
	+@$(call pipeline,report,$(OUT)) GAMES='$(DATASETS)' \
		KNN=$(if $(filter knn,$(DEMO_STEPS)),no,yes) TITLE='The plypipe demo'

all: $(OUT)/report.html
	@echo
	@cd $(OUT); echo 'The results are in $(OUT):' $$(for result in $(RESULTS:$(OUT)/%=%); do [[ ! -e $$result ]] || echo "$${result%%/*}"; done | uniq)
	@for table in $(filter %/scores.tsv,$(RESULTS)); do \
		[[ ! -e $$table ]] || awk -f $(PIPELINES)/demo/headline.awk "$$table"; done
	@echo 'To try next, with $(BIN) on your PATH:'
	@echo "  printf 'position startpos moves e2e4\\ngo\\n' | modeluci --model human --option UCI_Elo=1200 --option MultiPV=3"
	@echo '  gamefilter --limit 1 $(DEMO_GAMES) | gamescore --annotate'
	@echo '  make -f $(PIPELINES)/persona.mk GAMES=yours.pgn PLAYER=you'
	@echo 'Open the report in a browser: $<'
