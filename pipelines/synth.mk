# Makes dated sets of engine games, unattended; see plypipe-datasets(7).

READ_ONLY_GOALS := verify
include $(dir $(lastword $(MAKEFILE_LIST)))common.mk
include $(PIPELINES)/shards/settings.mk

GAMES ?= 10000
ENGINE ?= stockfish
NODES ?=
OPTIONS ?=
SEED ?=
JOBS ?=
KEEP ?= 7
BUDGET ?= 6h
CHECK_WORKERS ?= yes
SET ?= $(OUT)/latest

$(call need_number,GAMES,1,999999999999)
$(call need_number,KEEP,1,1000000)
$(if $(shell [[ $(call quote,$(BUDGET)) =~ ^[0-9]+(\.[0-9]+)?[smhd]?$$ ]] && echo valid),,\
	$(error BUDGET must be a time such as 90m or 6h, not '$(BUDGET)'))

export JOBS KEEP BUDGET CHECK_WORKERS
.PHONY: verify remake
.NOTPARALLEL:
set = $(call quote,$(patsubst ~/%,$(HOME)/%,$(SET)))

all:
	exec $(PIPELINES)/synth/run make --engine $(call quote,$(ENGINE)) --games $(GAMES) --shards $(SHARDS) \
		$(SEED:%=--seed %) $(OUT) -- $(NODES:%=--nodes %) $(OPTIONS)

verify:
	gameset verify -- $(set)

remake:
	exec $(PIPELINES)/synth/run remake --store $(OUT) -- $(set)
