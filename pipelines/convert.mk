# Converts a large dump in shards, on one machine or many; see plypipe-datasets(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk
include $(PIPELINES)/shards/settings.mk

OUTPUTS := shard-* SHA256SUMS

FILTER ?=
CONVERT ?= gamecat
SUFFIX ?= jsonl.zst

$(call need_files,GAMES)
$(if $(shell [[ $(call quote,$(SUFFIX)) =~ ^[A-Za-z0-9._-]+$$ ]] && echo valid),,\
	$(error SUFFIX must be the end of a file name, not '$(SUFFIX)'))

# In CONVERT these would see one shard only. In FILTER they need --portion, or --shard, which brings a game's copies together.
used = $(if $(filter-out 1,$(SHARDS)),$(filter $1,$(notdir $(subst =, ,$(subst |, ,$2)))))
COUNTING := --limit --balance --per-player --shuffle --shard --part --portion
$(foreach word,$(call used,$(COUNTING) --dedupe% --write-tokenizer gamesort %stats %fit movevec,$(CONVERT)) $(call used,--portion,$(FILTER)),\
	$(error $(word) needs all the games in one pipe: set SHARDS=1))
export DIVIDE := $(if $(call used,$(COUNTING),$(FILTER)),--portion,$(if $(findstring --dedupe,$(FILTER)),--shard,--part))
export NUMBERING := $(call used,gamemoves %predict eloguess samples,$(CONVERT))
export FILTER CONVERT

all: $(OUT)/SHA256SUMS

# The shards that are there stay until an input or a setting changes.
$(OUT)/.origin: $(GAMES) $(call settings,convert,SHARDS FILTER CONVERT SUFFIX)
	[[ -e $@ ]] || ! compgen -G '$(OUT)/shard-*' || { echo '$(OUT) holds shards that this pipeline did not make.' >&2; exit 1; }
	rm -rf $(OUT)/{.scratch,shard-*,SHA256SUMS} && touch $@

$(OUT)/SHA256SUMS: $(OUT)/.origin $(if $(filter $(SHARDS),$(words $(wildcard $(OUT)/shard-*.$(SUFFIX)))),,always)
	rm -f $@
	exec $(PIPELINES)/shards/convert $(SUFFIX) $(call patterns,GAMES)
	(cd $(OUT) && rm -r .scratch && sha256sum shard-*) $(into_target)
