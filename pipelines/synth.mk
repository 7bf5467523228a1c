# Makes dated sets of engine games, unattended; see plypipe-datasets(7).
#
#     make -f pipelines/synth.mk OUT=sets GAMES=100000 NODES=5000
#     make -f pipelines/synth.mk OUT=sets verify
#     make -f pipelines/synth.mk OUT=sets remake

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk
include $(PIPELINES)/shards/settings.mk

GAMES ?= 10000
SHARDS ?= 8
ENGINE ?= stockfish
NODES ?=
OPTIONS ?=
SEED ?=
JOBS ?=
KEEP ?= 7
BUDGET ?= 6h
CHECK_WORKERS ?= yes
SET ?= $(OUT)/latest

export GAMES SHARDS ENGINE SEED JOBS KEEP BUDGET CHECK_WORKERS

.PHONY: verify remake
.NOTPARALLEL:

all:
	@exec $(PIPELINES)/synth/make-set $(if $(NODES),--nodes $(call quote,$(NODES))) $(OPTIONS)

verify remake:
	@exec $(PIPELINES)/synth/$@ $(call quote,$(patsubst ~/%,$(HOME)/%,$(SET)))
