# Streams a month of Lichess games through a filter and stops at LIMIT games; see plypipe-datasets(7).
#
#     make -f pipelines/lichess.mk MONTH=2024-01 LIMIT=100000

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

LIMIT ?= 100000
FILTER ?=
MIRROR ?= https://database.lichess.org/standard

$(if $(shell [[ $(call quote,$(MONTH)) =~ ^[0-9]{4}-(0[1-9]|1[0-2])$$ ]] && echo valid),,\
	$(error MONTH is '$(MONTH)': give a year and a month, as in MONTH=2024-01))
$(if $(shell [[ $(call quote,$(LIMIT)) =~ ^([1-9][0-9]*|all)$$ ]] && echo valid),,\
	$(error LIMIT is '$(LIMIT)': give a number of games, or all))

URL := $(MIRROR)/lichess_db_standard_rated_$(MONTH).pgn.zst

all: $(OUT)/games.jsonl.zst

$(OUT)/games.jsonl.zst: $(call settings,download,URL LIMIT FILTER)
	$(PIPELINES)/download-games $(call quote,$(URL)) $(LIMIT) $@ $(FILTER)
