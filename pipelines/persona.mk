# From one player's games to an engine that plays like them; see plypipe-human(7).
#
#     make -f pipelines/persona.mk GAMES=games.pgn PLAYER=NAME

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := games.jsonl.zst model.safetensors model/* loss.tsv gain.txt engine

PLAYER ?=
BASE ?= human
FILTER ?=
FIT_OPTIONS ?=
SEED ?= 1

$(call need_files,GAMES)
$(call check_path,BASE)
$(if $(or $(PLAYER),$(FILTER)),,$(error PLAYER is not set: add PLAYER=NAME to the command, \
	or FILTER=OPTIONS to learn a style))

IS_GPT := $(wildcard $(call model_path,$(BASE))/config.json)
RESULT := $(if $(IS_GPT),model,model.safetensors)
WEIGHTS := $(OUT)/$(if $(IS_GPT),model/)model.safetensors
TRAINING := --init $(BASE) $(if $(PLAYER),--player $(call quote,$(PLAYER))) --seed $(SEED) $(FIT_OPTIONS)

all: $(OUT)/engine $(OUT)/config.yml
	@chmod go= $(OUT)/config.yml
	@cat $(OUT)/gain.txt
	@printf 'Engine command: %s\nFor lichess-bot: %s\n' $(call quote,$(abspath $(OUT)))/{engine,config.yml}

$(OUT)/games.jsonl.zst: $(GAMES) $(call settings,games,GAMES FILTER)
	gamefilter --dedupe $(FILTER) $(call patterns,GAMES) -o $@

$(WEIGHTS): $(OUT)/games.jsonl.zst $(wildcard $(BASE)) $(call settings,fit,TRAINING)
	$(if $(IS_GPT),gptfit --games,policyfit) $(TRAINING) --log $(OUT)/loss.tsv $< -o $(OUT)/$(RESULT).part \
		2> $(OUT)/gain.part || { cat $(OUT)/gain.part >&2; exit 1; }
	mv $(OUT)/gain.part $(OUT)/gain.txt && $(if $(IS_GPT),rm -rf $(@D) &&) mv $(OUT)/$(RESULT).part $(OUT)/$(RESULT)

# GUIs and lichess-bot want a program that takes no arguments.
$(OUT)/engine: $(WEIGHTS)
	waits=$$(modeluci --model $(OUT)/$(RESULT) <<< uci | sed -n 's/^option name HumanTime .*/ --option HumanTime=true/p'); \
		printf '#!/usr/bin/env bash\nexec %q --model "$$(dirname "$$(realpath "$$0")")/$(RESULT)"%s\n' \
		"$$(realpath "$$(command -v modeluci)")" "$$waits" > $@.part
	chmod +x $@.part && mv $@.part $@

# It is written once, even under make -B, as its owner adds a token. A JSON string is a YAML one too.
# An engine without HumanTime answers at once, and its scores are no decisions to resign or to draw.
.PRECIOUS: $(OUT)/config.yml
$(OUT)/config.yml: | $(OUT)/engine
	[[ ! -s $@ ]] || exit 0; umask 077; \
		folder=$$(jq --null-input --arg path $(call quote,$(abspath $(OUT))) '$$path'); \
		edit=; grep -q 'HumanTime=true$$' $| || edit='/_enabled:/s/true/false/; /^fake_think_time:/s/false/true/'; \
		template=$$(sed "$$edit" $(PIPELINES)/lichess-bot.yml); printf '%s\n' "$${template/FOLDER/"$$folder"}" $(into_target)
