# From one player's games to an engine that plays like them; see plypipe-human(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := games.jsonl.zst model.safetensors model/* loss.tsv gain.txt engine

PLAYER ?=
BASE ?= human
FILTER ?=
FIT_OPTIONS ?=
SEED ?= 1

$(call need_files,GAMES)
$(call need_model,BASE,policy gpt)
$(if $(or $(PLAYER),$(FILTER)),,$(error PLAYER is not set: add PLAYER=NAME to the command, \
	or FILTER=OPTIONS to learn a style))

IS_GPT := $(filter gpt,$(BASE.kind))
RESULT := $(if $(IS_GPT),model,model.safetensors)
WEIGHTS := $(OUT)/$(if $(IS_GPT),model/)model.safetensors
TRAINING := --init $(BASE) $(if $(PLAYER),--player $(call quote,$(PLAYER))) --seed $(SEED) $(FIT_OPTIONS)

all: $(OUT)/engine $(OUT)/config.yml
	@chmod go= $(OUT)/config.yml
	@cat $(OUT)/gain.txt
	@printf 'Engine command: %s\nFor lichess-bot: %s\n' $(call quote,$(abspath $(OUT)))/{engine,config.yml}

$(OUT)/games.jsonl.zst: $(GAMES)
	gamefilter --dedupe $(FILTER) $(call patterns,GAMES) -o $@

$(WEIGHTS): $(OUT)/games.jsonl.zst $(BASE.files)
	$(if $(IS_GPT),gptfit --games,policyfit) $(TRAINING) --resume-if-same --log $(OUT)/loss.tsv $< -o $(OUT)/$(RESULT) \
		2> $(OUT)/gain.part || { cat $(OUT)/gain.part >&2; exit 1; }
	mv $(OUT)/gain.part $(OUT)/gain.txt

# An engine without HumanTime answers at once, and its scores are no decisions to resign or to draw.
HAS_CONDUCT := $(filter HumanTime,$(call ask,BASE,$(call about_model,$(BASE),options)))

# GUIs and lichess-bot want a program that takes no arguments.
$(OUT)/engine: $(WEIGHTS)
	printf '#!/usr/bin/env bash\nexec %q --model "$$(dirname "$$(realpath "$$0")")/$(RESULT)"%s\n' \
		"$$(realpath "$$(command -v modeluci)")" '$(if $(HAS_CONDUCT), --option HumanTime=true)' > $@.part
	chmod +x $@.part && mv $@.part $@

# It is written once, even under make -B, as its owner adds a token.
ifeq ($(wildcard $(OUT)/config.yml),)
$(OUT)/config.yml: export CONFIG = $(subst FOLDER,"$(subst ",\",$(subst \,\\,$(abspath $(OUT))))",$(subst DECIDES,$(if \
	$(HAS_CONDUCT),true,false),$(subst WAITS,$(if $(HAS_CONDUCT),false,true),$(file < $(PIPELINES)/lichess-bot.yml))))
$(OUT)/config.yml: | $(OUT)/engine
	umask 077; printenv CONFIG $(into_target)
endif
