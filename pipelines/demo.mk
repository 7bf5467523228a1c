# A short tour of the tools, on GAMES or on games that Stockfish plays now; see plypipe-demo(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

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
	gamecat $(GAMES) -o $@
endif

DEMO_STEPS ?= $(sort $(basename $(notdir $(wildcard $(PIPELINES)/demo/*.mk))))
include $(DEMO_STEPS:%=$(PIPELINES)/demo/%.mk)

all: $(RESULTS)
	@echo
	@echo 'The results are in $(OUT):'
	@for result in $^; do if [[ -e $$result ]]; then echo "  $$result"; fi; done
