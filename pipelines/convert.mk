# Converts a large dump in shards, on one machine or many; see plypipe-datasets(7).
#
#     make -f pipelines/convert.mk GAMES=dump.pgn.zst CONVERT='pgn2tokens --format u16' SUFFIX=u16

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk
include $(PIPELINES)/shards/settings.mk

OUTPUTS := shard-* SHA256SUMS

SHARDS ?= 8
FILTER ?=
CONVERT ?= gamecat
SUFFIX ?= jsonl.zst

$(call need_files,GAMES)
export SHARDS FILTER CONVERT SUFFIX

all: $(OUT)/SHA256SUMS

# The script keeps the shards that are still good, so it runs whenever one may be missing.
made_shards := $(wildcard $(OUT)/shard-*.$(SUFFIX))
$(OUT)/SHA256SUMS: $(GAMES) $(call settings,convert,GAMES SHARDS FILTER CONVERT SUFFIX) \
		$(if $(filter $(SHARDS),$(words $(made_shards))),,always)
	@exec $(PIPELINES)/shards/convert $(call patterns,GAMES)
