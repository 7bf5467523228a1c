# A short tour of the tools, on GAMES or on games that Stockfish plays now; see plypipe-demo(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := games.jsonl.zst tokens.txt tensors.bin.zst report.html $(addsuffix /*,gpt gpt/* knn value sets/* plots)

# The steps are the files in demo/. Each starts from DEMO_GAMES, and adds what it makes to RESULTS.
DEMO_GAMES := $(OUT)/games.jsonl.zst
RESULTS := $(DEMO_GAMES)

ifeq ($(GAMES),)
DEMO_SIZE ?= 600
$(DEMO_GAMES): $(call settings,games,DEMO_SIZE)
	selfplay --games $(DEMO_SIZE) --nodes 200 --elo-range 1350:2850 --seed 1 -o $@
else
$(call need_files,GAMES)
$(DEMO_GAMES): $(GAMES) $(call settings,games,GAMES)
	gamecat $(call patterns,GAMES) -o $@
endif

DEMO_STEPS ?= $(sort $(basename $(notdir $(wildcard $(PIPELINES)/demo/*.mk))))
include $(DEMO_STEPS:%=$(PIPELINES)/demo/%.mk)

# The report comes last, as it shows what the steps have left in OUT.
$(OUT)/report.html: $(RESULTS) always
	+@$(call pipeline,report,$(OUT)) GAMES=$(if $(GAMES),,Stockfish=)$(DEMO_GAMES) \
		KNN=$(if $(filter knn,$(DEMO_STEPS)),no,yes) TITLE='The plypipe demo'

all: $(OUT)/report.html
	@echo
	@echo 'The results are in $(OUT):'
	@for result in $(RESULTS); do if [[ -e $$result ]]; then echo "  $$result"; fi; done
	@echo 'Open the report in a browser: $<'
